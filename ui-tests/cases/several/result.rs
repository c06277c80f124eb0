use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(skip_serializing_if = "is_zero")]
    count: i64,
    #[manifest(required)]
    site: Option<String>,
    tags: Vec<String>,
}

fn main() {}
