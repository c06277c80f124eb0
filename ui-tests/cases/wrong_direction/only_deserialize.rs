use triggers_core::{LookupResult, LookupScalar};

#[derive(serde::Deserialize, LookupScalar)]
enum Tier {
    Gold,
}

#[derive(LookupResult)]
struct Outcome {
    tier: Tier, //~ wrong_direction
}

fn main() {}
