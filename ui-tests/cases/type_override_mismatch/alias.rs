use triggers_core::LookupResult;

type Flag = bool;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "int")]
    is_active: Flag,
}

fn main() {}
