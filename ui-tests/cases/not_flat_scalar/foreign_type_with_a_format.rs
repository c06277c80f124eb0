use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    day: chrono::Weekday, //~ not_flat_scalar
}

fn main() {}
