use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(with = "as_text")]
    id: i64,
}

fn main() {}
