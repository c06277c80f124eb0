use triggers_core::LookupResult;

#[derive(Default, LookupResult)]
#[serde(default)] //~ optional_spelling
struct Outcome {
    count: i64,
    is_active: bool,
}

fn main() {}
