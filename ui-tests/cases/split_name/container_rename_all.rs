use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(rename_all(serialize = "camelCase"))]
struct Params {
    player_id: String,
    tenant_id: String,
}

fn main() {}
