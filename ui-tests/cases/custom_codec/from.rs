use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(from = "Raw")] //~ custom_codec
struct Params {
    id: i64,
    name: String,
}

fn main() {}
