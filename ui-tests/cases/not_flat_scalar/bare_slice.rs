use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    scores: [i64],
}

fn main() {}
