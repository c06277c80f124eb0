use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(default)] //~ optional_spelling
    count: i64,
}

fn main() {}
