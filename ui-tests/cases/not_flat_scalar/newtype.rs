use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
struct Tags(Vec<String>);

#[derive(LookupParams)]
struct Params {
    tags: Tags,
}

fn main() {}
