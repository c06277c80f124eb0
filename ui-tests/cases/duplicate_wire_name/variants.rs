use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Tier {
    Gold,
    #[serde(rename = "Gold")]
    Premium,
}

fn main() {}
