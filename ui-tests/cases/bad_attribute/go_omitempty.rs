use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(omitempty)] //~ bad_attribute
    site: String,
}

fn main() {}
