use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Marker;

fn main() {}
