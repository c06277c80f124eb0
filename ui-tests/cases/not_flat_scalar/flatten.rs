use triggers_core::LookupParams;

struct Common {
    tenant_id: String,
}

#[derive(LookupParams)]
struct Params {
    #[serde(flatten)] //~ not_flat_scalar
    common: Common,
}

fn main() {}
