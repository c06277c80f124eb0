use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(skp)]
    tags: Vec<String>,
}

fn main() {}
