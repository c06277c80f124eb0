use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Tier {
    #[serde(other)]
    Free,
    #[serde(other)] //~ bad_attribute
    Unknown,
}

fn main() {}
