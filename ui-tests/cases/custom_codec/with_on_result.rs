use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(with = "as_text")] //~ custom_codec
    id: i64,
}

fn main() {}
