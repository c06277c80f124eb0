use triggers_core::LookupResult;

#[derive(LookupResult)]
#[serde(into = "Raw")]
struct Outcome {
    id: i64,
    name: String,
}

fn main() {}
