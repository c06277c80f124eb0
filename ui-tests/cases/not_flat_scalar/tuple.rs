use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    position: (f64, f64),
}

fn main() {}
