use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Day(chrono::Weekday);

fn main() {}
