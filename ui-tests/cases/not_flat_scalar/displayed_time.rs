use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(display)]
    seen_at: chrono::DateTime<chrono::Utc>, //~ not_flat_scalar
}

fn main() {}
