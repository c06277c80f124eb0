use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    idle: std::time::Duration, //~ not_flat_scalar
}

fn main() {}
