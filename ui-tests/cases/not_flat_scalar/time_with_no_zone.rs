use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    seen_at: chrono::NaiveDateTime,
}

fn main() {}
