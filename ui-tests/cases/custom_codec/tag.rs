use triggers_core::LookupResult;

#[derive(LookupResult)]
#[serde(tag = "kind")]
struct Outcome {
    is_active: bool,
}

fn main() {}
