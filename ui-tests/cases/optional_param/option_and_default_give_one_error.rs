use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>, //~ optional_param
}

fn main() {}
