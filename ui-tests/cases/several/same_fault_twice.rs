use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    player_id: Option<String>,
    tenant_id: Option<String>,
}

fn main() {}
