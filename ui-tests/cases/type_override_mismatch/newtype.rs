use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
struct Id(String);

#[derive(LookupParams)]
struct Params {
    #[manifest(type = "int")]
    id: Id,
}

fn main() {}
