use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(with = "joined")]
    tags: Vec<String>,
}

fn main() {}
