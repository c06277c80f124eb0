use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    r#type: String,
    #[serde(rename = "type")]
    kind: String,
}

fn main() {}
