use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Day(chrono::Weekday); //~ not_flat_scalar

fn main() {}
