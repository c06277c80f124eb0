use triggers_core::LookupResult;

type SeenAt = Option<chrono::DateTime<chrono::Utc>>;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(display)]
    seen_at: SeenAt, //~ not_flat_scalar
}

fn main() {}
