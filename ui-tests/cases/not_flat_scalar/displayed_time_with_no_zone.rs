use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(display)]
    seen_at: chrono::NaiveDateTime, //~ not_flat_scalar
}

fn main() {}
