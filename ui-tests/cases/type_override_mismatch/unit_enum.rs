use triggers_core::{LookupResult, LookupScalar};

#[derive(LookupScalar)]
enum Tier {
    Free,
    Gold,
}

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "int")]
    tier: Tier,
}

fn main() {}
