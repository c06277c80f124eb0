use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "float")]
    score: i64,
}

fn main() {}
