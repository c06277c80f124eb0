use triggers_core::LookupResult;

#[derive(LookupResult)]
#[serde(transparent)]
struct Outcome {
    is_active: bool,
}

fn main() {}
