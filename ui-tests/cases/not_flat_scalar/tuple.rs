use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    position: (f64, f64), //~ not_flat_scalar
}

fn main() {}
