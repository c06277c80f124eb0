use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    name: &'static str, //~ wrong_direction
}

fn main() {}
