use triggers_core::LookupResult;

#[derive(LookupResult)]
#[manifest(callable)]
struct Outcome {
    site: &'static str, //~ wrong_direction
}

fn main() {}
