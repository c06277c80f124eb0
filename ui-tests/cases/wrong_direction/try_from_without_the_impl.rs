use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
#[manifest(try_from)]
struct Id(i64); //~ wrong_direction

#[derive(LookupParams)]
struct Params {
    id: Id,
}

fn main() {}
