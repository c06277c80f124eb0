use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    tags: Vec<String>,
}

fn main() {}
