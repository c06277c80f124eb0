use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(required)]
    #[serde(skip_serializing_if = "std::ops::Not::not")] //~ omit_without_option
    is_active: bool,
}

fn main() {}
