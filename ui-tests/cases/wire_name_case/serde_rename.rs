use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(rename = "is-active")]
    is_active: bool,
}

fn main() {}
