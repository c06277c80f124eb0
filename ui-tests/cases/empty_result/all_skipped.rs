use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(skip)]
    cache: Vec<u8>,
    #[serde(skip_serializing)]
    secret: String,
}

fn main() {}
