use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[manifest(inner, try_from)] //~ bad_attribute
struct Id(i64);

fn main() {}
