use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(rename = "count")]
    wins: i64,
    #[manifest(rename = "count")] //~ duplicate_wire_name
    losses: i64,
}

fn main() {}
