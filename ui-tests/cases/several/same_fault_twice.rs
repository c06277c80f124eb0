use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    player_id: Option<String>, //~ optional_param
    tenant_id: Option<String>, //~ optional_param
}

fn main() {}
