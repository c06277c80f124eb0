use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(default, skip_serializing_if = "is_zero")] //~ omit_without_option
    count: i64,
}

fn main() {}
