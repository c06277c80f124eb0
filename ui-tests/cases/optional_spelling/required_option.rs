use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(required)] //~ optional_spelling
    site: Option<String>,
}

fn main() {}
