use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    site: Option<Option<String>>,
}

fn main() {}
