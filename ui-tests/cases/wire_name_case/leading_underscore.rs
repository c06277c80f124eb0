use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    _id: String,
}

fn main() {}
