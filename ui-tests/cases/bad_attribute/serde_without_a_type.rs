use triggers_core::LookupScalar;

#[derive(serde::Serialize, LookupScalar)]
#[manifest(serde)] //~ bad_attribute
struct Id(String);

fn main() {}
