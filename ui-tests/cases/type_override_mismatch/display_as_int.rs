use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(display, type = "int")] //~ type_override_mismatch
    id: u64,
}

fn main() {}
