use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(skip_serializing_if = "Option::is_some")] //~ optional_spelling
    site: Option<String>,
}

fn main() {}
