use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(default = "ten")] //~ optional_param
    limit: i64,
}

fn main() {}
