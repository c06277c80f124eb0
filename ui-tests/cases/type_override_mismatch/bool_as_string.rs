use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "string")]
    is_active: bool,
}

fn main() {}
