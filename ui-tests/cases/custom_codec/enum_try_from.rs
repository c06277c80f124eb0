use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[serde(try_from = "String")]
enum Tier {
    Free,
}

fn main() {}
