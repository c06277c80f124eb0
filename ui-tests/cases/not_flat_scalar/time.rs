use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    seen_at: std::time::SystemTime,
}

fn main() {}
