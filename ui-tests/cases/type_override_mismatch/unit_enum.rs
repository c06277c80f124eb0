use triggers_core::{LookupResult, LookupScalar};

#[derive(LookupScalar)]
enum Tier {
    Free = 0,
    Gold = 1,
}

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "int")]
    tier: Tier,
}

fn main() {}
