use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
struct Id(String);

#[derive(LookupParams)]
struct Params {
    #[manifest(type = "int")] //~ type_override_mismatch
    id: Id,
}

fn main() {}
