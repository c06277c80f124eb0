#[derive(triggers_core::LookupScalar)]
struct SeenAt(std::time::SystemTime);

fn main() {}
