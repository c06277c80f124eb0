use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[manifest(serde = "int")]
struct Id(i64); //~ wrong_direction

fn main() {}
