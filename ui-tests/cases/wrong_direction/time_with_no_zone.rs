use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(via = triggers_core::via::Rfc3339)]
    seen_at: chrono::NaiveDateTime, //~ wrong_direction
}

fn main() {}
