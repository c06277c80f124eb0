use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Tier {
    #[serde(serialize_with = "as_zero")] //~ custom_codec
    Free,
    Gold,
}

fn main() {}
