use triggers_core::{LookupParams, LookupScalar};

#[derive(serde::Deserialize, LookupScalar)]
struct Wrapper<T>(T);

#[derive(LookupParams)]
struct Params {
    id: Wrapper<u8>, //~ validation_bypassed
}

fn main() {}
