use triggers_core::LookupParams;

#[derive(LookupParams)]
union Params {
    id: u64,
    ratio: f64,
}

fn main() {}
