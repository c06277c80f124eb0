use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    scores: [i64], //~ not_flat_scalar
}

fn main() {}
