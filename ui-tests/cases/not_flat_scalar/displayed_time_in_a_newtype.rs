use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
#[manifest(display)]
struct SeenAt(chrono::DateTime<chrono::Utc>); //~ not_flat_scalar

#[derive(LookupParams)]
struct Params {
    seen_at: SeenAt,
}

fn main() {}
