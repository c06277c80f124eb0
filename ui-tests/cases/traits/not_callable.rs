use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    id: String,
}

fn main() {
    let _ = <Params as triggers_core::CallableParams>::to_request; //~ E0277
}
