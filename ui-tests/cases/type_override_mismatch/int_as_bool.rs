use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "bool")] //~ type_override_mismatch
    flag: u8,
}

fn main() {}
