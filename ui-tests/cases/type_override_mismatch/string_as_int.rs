use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(type = "int")] //~ type_override_mismatch
    id: String,
}

fn main() {}
