use triggers_core::LookupParams;

struct Code;

#[derive(LookupParams)]
struct Params {
    #[manifest(display)]
    code: Code, //~ wrong_direction
}

fn main() {}
