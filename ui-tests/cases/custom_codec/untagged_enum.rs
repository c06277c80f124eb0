use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[serde(untagged)] //~ custom_codec
enum Tier {
    Free,
    Gold,
}

fn main() {}
