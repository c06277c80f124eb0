use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
struct Name(&'static str);

#[derive(LookupParams)]
struct Params {
    name: Name, //~ wrong_direction
}

fn main() {}
