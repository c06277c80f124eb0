use triggers_core::LookupParams;

#[derive(Default, LookupParams)]
#[serde(default)]
struct Params {
    id: String,
    limit: i64,
}

fn main() {}
