use triggers_core::LookupScalar;

#[derive(serde::Serialize, serde::Deserialize, LookupScalar)]
enum Brand {
    Visa,
    #[serde(untagged)]
    Other(String), //~ ambiguous_scalar
}

fn main() {}
