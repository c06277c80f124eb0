use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(default)]
    count: i64,
}

fn main() {}
