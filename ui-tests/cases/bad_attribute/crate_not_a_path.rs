use triggers_core::LookupParams;

#[derive(LookupParams)]
#[manifest(crate = "not a path")] //~ bad_attribute
struct Params {
    id: String,
}

fn main() {}
