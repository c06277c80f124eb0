use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(skip_serializing_if = "Option::is_some")]
    site: Option<String>,
}

fn main() {}
