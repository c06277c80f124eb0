use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(skip_serializing_if = "is_zero")] //~ omit_without_option
    count: i64,
    #[manifest(required)] //~ optional_spelling
    site: Option<String>,
    tags: Vec<String>, //~ not_flat_scalar
}

fn main() {}
