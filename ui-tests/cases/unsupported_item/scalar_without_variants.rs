use triggers_core::LookupScalar;

#[derive(LookupScalar)]
enum Never {} //~ unsupported_item

fn main() {}
