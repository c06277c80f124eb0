use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Marker; //~ unsupported_item

fn main() {}
