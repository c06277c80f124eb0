use triggers_core::{LookupResult, LookupScalar};

#[derive(LookupScalar)]
#[manifest(display)]
struct Bytes(Vec<u8>);

#[derive(LookupResult)]
struct Outcome {
    bytes: Bytes,
}

fn main() {}
