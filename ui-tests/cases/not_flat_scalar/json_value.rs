use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    extra: serde_json::Value, //~ not_flat_scalar
}

fn main() {}
