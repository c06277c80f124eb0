use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Site(Option<String>); //~ not_flat_scalar

fn main() {}
