use triggers_core::LookupResult;

type Site = Option<String>;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(required)] //~ optional_spelling
    site: Site,
}

fn main() {}
