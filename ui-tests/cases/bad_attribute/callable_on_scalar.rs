use triggers_core::LookupScalar;

#[derive(LookupScalar)]
#[manifest(callable)] //~ bad_attribute
struct Id(i64);

fn main() {}
