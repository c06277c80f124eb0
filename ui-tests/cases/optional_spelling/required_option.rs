use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(required)]
    site: Option<String>,
}

fn main() {}
