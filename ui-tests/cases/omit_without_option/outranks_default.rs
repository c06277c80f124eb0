use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(default, skip_serializing_if = "is_zero")]
    count: i64,
}

fn main() {}
