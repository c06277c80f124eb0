use triggers_core::{LookupResult, LookupScalar};

#[derive(LookupScalar)]
#[manifest(display)]
struct Bytes(Vec<u8>); //~ wrong_direction

#[derive(LookupResult)]
struct Outcome {
    bytes: Bytes,
}

fn main() {}
