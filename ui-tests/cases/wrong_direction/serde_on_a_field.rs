use triggers_core::{LookupParams, LookupResult};

struct Code(u8);

#[derive(LookupParams, LookupResult)]
struct Both {
    #[manifest(serde = "int")]
    code: Code, //~ wrong_direction wrong_direction
}

fn main() {}
