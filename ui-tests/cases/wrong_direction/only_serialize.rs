use triggers_core::{LookupParams, LookupScalar};

#[derive(serde::Serialize, LookupScalar)]
struct Id(i64);

#[derive(LookupParams)]
struct Params {
    id: Id, //~ wrong_direction
}

fn main() {}
