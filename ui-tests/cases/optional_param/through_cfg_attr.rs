use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[cfg_attr(not(any()), serde(default))]
    limit: i64,
}

fn main() {}
