use triggers_core::LookupParams;

struct Common {
    tenant_id: String,
}

#[derive(LookupParams)]
struct Params {
    #[serde(flatten)]
    common: Common,
}

fn main() {}
