use triggers_core::{LookupParams, LookupResult};

#[derive(LookupParams, LookupResult)]
struct Both {
    tags: Vec<String>, //~ not_flat_scalar
}

fn main() {}
