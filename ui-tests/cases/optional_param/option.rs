use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    tenant_id: Option<String>, //~ optional_param
}

fn main() {}
