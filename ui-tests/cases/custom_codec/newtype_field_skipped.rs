use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Token(#[serde(skip_serializing)] String); //~ custom_codec

fn main() {}
