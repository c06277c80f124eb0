use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(skip_serializing_if = "is_none_or_empty")] //~ optional_spelling
    site: Option<String>,
}

fn main() {}
