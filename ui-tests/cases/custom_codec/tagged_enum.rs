use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[serde(tag = "tier")] //~ custom_codec
enum Tier {
    Free,
    Gold,
}

fn main() {}
