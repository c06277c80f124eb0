use triggers_core::LookupParams;

#[derive(LookupParams)]
union Params {
    //~ unsupported_item
    id: u64,
    ratio: f64,
}

fn main() {}
