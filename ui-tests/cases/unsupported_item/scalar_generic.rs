use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Id<T>(T);

fn main() {}
