use triggers_core::LookupResult;

#[derive(LookupResult)]
#[serde(transparent)] //~ custom_codec
struct Outcome {
    is_active: bool,
}

fn main() {}
