use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(required)]
    tenant_id: Option<String>, //~ optional_param
}

fn main() {}
