use triggers_core::{LookupParams, LookupResult};

#[derive(LookupParams, LookupResult)]
struct Both {
    tags: Vec<String>,
}

fn main() {}
