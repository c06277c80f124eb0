use triggers_core::LookupParams;

type When = chrono::DateTime<chrono::Utc>;

#[derive(LookupParams)]
struct Params {
    seen_at: When, //~ not_flat_scalar
}

fn main() {}
