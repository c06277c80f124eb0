#[derive(triggers_core::LookupScalar)]
struct SeenAt(std::time::SystemTime); //~ not_flat_scalar

fn main() {}
