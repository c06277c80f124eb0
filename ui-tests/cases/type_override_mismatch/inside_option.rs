use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "double")] //~ type_override_mismatch
    score: Option<String>,
}

fn main() {}
