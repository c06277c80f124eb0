use triggers_core::LookupResult;

#[derive(LookupResult)]
enum Outcome {
    Active,
    Idle,
}

fn main() {}
