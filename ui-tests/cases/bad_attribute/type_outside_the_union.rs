use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "timestamp")]
    seen_at: i64,
}

fn main() {}
