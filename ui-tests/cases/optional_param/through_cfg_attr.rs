use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[cfg_attr(not(any()), serde(default))] //~ optional_param
    limit: i64,
}

fn main() {}
