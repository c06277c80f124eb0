use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Point(i64, i64); //~ unsupported_item

fn main() {}
