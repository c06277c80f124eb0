use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
#[manifest(display)]
struct Cause(std::io::ErrorKind);

#[derive(LookupParams)]
struct Params {
    cause: Cause, //~ wrong_direction
}

fn main() {}
