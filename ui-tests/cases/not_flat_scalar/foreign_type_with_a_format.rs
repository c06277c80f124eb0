use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    day: chrono::Weekday,
}

fn main() {}
