use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params<'a> {
    //~ unsupported_item
    id: &'a str,
}

fn main() {}
