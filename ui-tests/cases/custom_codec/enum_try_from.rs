use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[serde(try_from = "String")] //~ custom_codec
enum Tier {
    Free,
}

fn main() {}
