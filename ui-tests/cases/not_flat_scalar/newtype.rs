use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
struct Tags(Vec<String>); //~ not_flat_scalar

#[derive(LookupParams)]
struct Params {
    tags: Tags,
}

fn main() {}
