use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(type = "string")] //~ type_override_mismatch
    id: u64,
}

fn main() {}
