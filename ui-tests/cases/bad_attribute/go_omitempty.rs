use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(omitempty)]
    site: String,
}

fn main() {}
