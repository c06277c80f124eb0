use triggers_core::LookupResult;

#[derive(LookupResult)]
#[manifest(callable)]
struct Outcome {
    site: &'static str,
}

fn main() {}
