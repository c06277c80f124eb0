use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(deny_unknown_fields)] //~ deny_unknown_fields
struct Params {
    id: String,
    tenant_id: String,
}

fn main() {}
