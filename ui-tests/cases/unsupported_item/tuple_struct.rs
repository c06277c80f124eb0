use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params(String, i64); //~ unsupported_item

fn main() {}
