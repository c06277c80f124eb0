use triggers_core::LookupResult;

#[derive(LookupResult)]
#[serde(into = "Raw")] //~ custom_codec
struct Outcome {
    id: i64,
    name: String,
}

fn main() {}
