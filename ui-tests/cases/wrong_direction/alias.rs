use triggers_core::LookupParams;

type Name = &'static str;

#[derive(LookupParams)]
struct Params {
    name: Name, //~ wrong_direction
}

fn main() {}
