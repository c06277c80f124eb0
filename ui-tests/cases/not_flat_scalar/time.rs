use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    seen_at: std::time::SystemTime, //~ not_flat_scalar
}

fn main() {}
