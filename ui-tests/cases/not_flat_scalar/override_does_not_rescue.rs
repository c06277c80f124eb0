use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "string")]
    tags: Vec<String>,
}

fn main() {}
