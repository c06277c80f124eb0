use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(skip_serializing_if = "String::is_empty")] //~ omit_without_option
    site: String,
}

fn main() {}
