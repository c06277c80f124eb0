use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[manifest(callable)]
struct Id(i64);

fn main() {}
