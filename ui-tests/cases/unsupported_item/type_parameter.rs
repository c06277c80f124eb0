use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params<T> {
    //~ unsupported_item
    id: T,
}

fn main() {}
