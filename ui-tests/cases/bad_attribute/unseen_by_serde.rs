use triggers_core::LookupScalar;

#[derive(serde::Serialize, serde::Deserialize, LookupScalar)]
#[manifest(serde = "string")]
enum Tier {
    Gold,
    #[manifest(skip)] //~ bad_attribute
    Internal,
}

fn main() {}
