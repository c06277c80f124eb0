use triggers_core::{LookupParams, LookupResult};

#[derive(LookupParams)]
#[manifest(callable)]
struct Params {
    #[serde(serialize_with = "mask")] //~ custom_codec
    card: String,
}

#[derive(LookupResult)]
#[manifest(callable)]
#[serde(try_from = "Unchecked")] //~ custom_codec
struct Outcome {
    cents: i64,
}

fn main() {}
