use triggers_core::LookupParams;

type When = chrono::DateTime<chrono::Utc>;

#[derive(LookupParams)]
struct Params {
    seen_at: When,
}

fn main() {}
