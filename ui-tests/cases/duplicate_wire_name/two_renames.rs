use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(rename = "count")]
    wins: i64,
    #[manifest(rename = "count")]
    losses: i64,
}

fn main() {}
