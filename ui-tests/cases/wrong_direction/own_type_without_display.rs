use triggers_core::LookupResult;

struct Code;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(display)]
    code: Code, //~ wrong_direction
}

fn main() {}
