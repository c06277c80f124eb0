use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    idle: std::time::Duration,
}

fn main() {}
