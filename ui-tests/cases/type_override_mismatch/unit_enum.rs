use triggers_core::{LookupResult, LookupScalar};

#[derive(LookupScalar)]
enum Tier {
    Free,
    Gold,
}

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "int")] //~ type_override_mismatch
    tier: Tier,
}

fn main() {}
