use triggers_core::LookupParams;

#[derive(LookupParams)]
enum Params {
    //~ unsupported_item
    ById,
    ByName,
}

fn main() {}
