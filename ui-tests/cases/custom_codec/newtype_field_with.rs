use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Id(#[serde(with = "as_text")] u64); //~ custom_codec

fn main() {}
