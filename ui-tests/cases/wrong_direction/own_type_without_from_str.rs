use triggers_core::LookupParams;

struct Code;

#[derive(LookupParams)]
struct Params {
    #[manifest(display)]
    code: Code,
}

fn main() {}
