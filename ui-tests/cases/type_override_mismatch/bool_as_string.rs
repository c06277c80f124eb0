use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "string")] //~ type_override_mismatch
    is_active: bool,
}

fn main() {}
