use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(remote = "other::Params")] //~ custom_codec
struct Params {
    id: i64,
}

fn main() {}
