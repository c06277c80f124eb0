use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(rename_all(serialize = "camelCase"))] //~ split_name
struct Params {
    player_id: String,
    tenant_id: String,
}

fn main() {}
