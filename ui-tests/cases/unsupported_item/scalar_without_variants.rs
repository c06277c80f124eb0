use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Never {}

fn main() {}
