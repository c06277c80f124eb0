use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(serialize_with = "to_text")] //~ custom_codec
    id: i64,
}

fn main() {}
