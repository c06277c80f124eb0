use triggers_core::LookupParams;

#[derive(serde::Deserialize, LookupParams)]
#[serde(deny_unknown_fields)] //~ deny_unknown_fields
struct Params {
    id: String,
}

fn main() {}
