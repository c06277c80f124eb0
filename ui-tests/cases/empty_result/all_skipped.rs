use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    //~ empty_result
    #[manifest(skip)]
    cache: Vec<u8>,
    #[serde(skip_serializing)]
    secret: String,
}

fn main() {}
