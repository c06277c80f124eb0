use triggers_core::{CallableParams, LookupParams};

#[derive(LookupParams)]
#[manifest(calable)] //~ bad_attribute
struct Params {
    id: String,
}

fn main() {
    let _ = Params::to_request;
}
