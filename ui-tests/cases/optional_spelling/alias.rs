use triggers_core::LookupResult;

type Site = Option<String>;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(required)]
    site: Site,
}

fn main() {}
