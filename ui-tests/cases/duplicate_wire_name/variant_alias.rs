use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Tier {
    Gold,
    #[serde(alias = "Gold")]
    Premium,
}

fn main() {}
