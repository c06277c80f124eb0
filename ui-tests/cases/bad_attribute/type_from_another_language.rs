use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "float")] //~ bad_attribute
    score: i64,
}

fn main() {}
