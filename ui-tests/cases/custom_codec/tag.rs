use triggers_core::LookupResult;

#[derive(LookupResult)]
#[serde(tag = "kind")] //~ custom_codec
struct Outcome {
    is_active: bool,
}

fn main() {}
