use triggers_core::LookupParams;

#[derive(LookupParams)]
#[manifest(callable)]
struct Params(String); //~ unsupported_item

fn main() {
    let _ = triggers_core::CallableParams::to_request(&Params(String::new()));
}
