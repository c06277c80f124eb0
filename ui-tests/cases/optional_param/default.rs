use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(default)]
    limit: i64,
}

fn main() {}
