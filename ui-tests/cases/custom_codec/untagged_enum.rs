use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[serde(untagged)]
enum Tier {
    Free,
    Gold,
}

fn main() {}
