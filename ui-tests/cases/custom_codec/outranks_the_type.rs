use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(with = "joined")] //~ custom_codec
    tags: Vec<String>,
}

fn main() {}
