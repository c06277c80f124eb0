use triggers_core::LookupParams;

#[derive(Default, LookupParams)]
#[serde(default)] //~ optional_param
struct Params {
    id: String,
    limit: i64,
}

fn main() {}
