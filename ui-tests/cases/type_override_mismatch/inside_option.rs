use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "double")]
    score: Option<String>,
}

fn main() {}
