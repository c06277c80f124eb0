use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    seen_at: chrono::NaiveDateTime, //~ not_flat_scalar
}

fn main() {}
