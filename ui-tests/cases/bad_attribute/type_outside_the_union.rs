use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "timestamp")] //~ bad_attribute
    seen_at: i64,
}

fn main() {}
