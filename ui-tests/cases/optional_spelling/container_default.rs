use triggers_core::LookupResult;

#[derive(Default, LookupResult)]
#[serde(default)]
struct Outcome {
    count: i64,
    is_active: bool,
}

fn main() {}
