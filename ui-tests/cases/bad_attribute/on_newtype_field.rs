use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Id(#[manifest(skip)] String); //~ bad_attribute

fn main() {}
