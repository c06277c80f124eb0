use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(try_from = "Raw")] //~ custom_codec
struct Params {
    id: i64,
}

fn main() {}
