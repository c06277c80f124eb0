use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    nothing: (),
}

fn main() {}
