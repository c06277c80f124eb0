use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(display, type = "int")]
    id: u64,
}

fn main() {}
