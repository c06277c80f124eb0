use triggers_core::LookupResult;

enum Tier {
    Free,
    Gold,
}

#[derive(LookupResult)]
struct Outcome {
    tier: Tier, //~ not_flat_scalar
}

fn main() {}
