use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    tags: Option<Vec<String>>,
}

fn main() {}
