use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Tier {
    #[serde(other)]
    Free,
    #[serde(other)]
    Unknown,
}

fn main() {}
