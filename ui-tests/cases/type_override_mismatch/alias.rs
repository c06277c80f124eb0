use triggers_core::LookupResult;

type Flag = bool;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "int")] //~ type_override_mismatch
    is_active: Flag,
}

fn main() {}
