use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    nothing: (), //~ not_flat_scalar
}

fn main() {}
