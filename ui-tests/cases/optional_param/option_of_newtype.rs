use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
struct Id(i64);

#[derive(LookupParams)]
struct Params {
    id: Option<Id>, //~ optional_param
}

fn main() {}
