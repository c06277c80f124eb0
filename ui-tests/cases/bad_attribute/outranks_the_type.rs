use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(skp)] //~ bad_attribute
    tags: Vec<String>,
}

fn main() {}
