use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[serde(tag = "tier")]
enum Tier {
    Free,
    Gold,
}

fn main() {}
