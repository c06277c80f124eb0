use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(skip_serializing_if = "String::is_empty")] //~ optional_param
    id: String,
}

fn main() {}
