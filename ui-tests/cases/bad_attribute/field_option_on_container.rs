use triggers_core::LookupParams;

#[derive(LookupParams)]
#[manifest(required)]
struct Params {
    id: String,
}

fn main() {}
