use triggers_core::LookupParams;

#[derive(LookupParams)]
#[manifest(crate = "not a path")]
struct Params {
    id: String,
}

fn main() {}
