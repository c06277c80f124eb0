use triggers_core::LookupScalar;

type When = std::time::SystemTime;

#[derive(LookupScalar)]
struct SeenAt(When); //~ not_flat_scalar

fn main() {}
