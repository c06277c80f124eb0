use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    balance: i128,
}

fn main() {}
