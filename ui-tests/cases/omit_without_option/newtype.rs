use triggers_core::{LookupResult, LookupScalar};

#[derive(LookupScalar)]
struct Count(u32);

#[derive(LookupResult)]
struct Outcome {
    #[serde(skip_serializing_if = "Count::is_zero")] //~ omit_without_option
    count: Count,
}

fn main() {}
