use triggers_core::LookupScalar;

#[derive(serde::Serialize, serde::Deserialize, LookupScalar)]
enum Tier {
    #[manifest(rename = "gold")] //~ ambiguous_scalar
    Gold,
}

fn main() {}
