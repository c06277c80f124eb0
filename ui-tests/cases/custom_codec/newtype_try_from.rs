use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[serde(try_from = "String")]
struct Email(String);

fn main() {}
