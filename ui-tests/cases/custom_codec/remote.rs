use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(remote = "other::Params")]
struct Params {
    id: i64,
}

fn main() {}
