use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    name: str,
}

fn main() {}
