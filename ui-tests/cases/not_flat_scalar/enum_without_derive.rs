use triggers_core::LookupResult;

enum Tier {
    Free,
    Gold,
}

#[derive(LookupResult)]
struct Outcome {
    tier: Tier,
}

fn main() {}
