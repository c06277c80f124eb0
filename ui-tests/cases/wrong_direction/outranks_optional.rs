use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    name: Option<&'static str>,
}

fn main() {}
