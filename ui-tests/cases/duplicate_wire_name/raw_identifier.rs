use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    r#type: String,
    #[serde(rename = "type")] //~ duplicate_wire_name
    kind: String,
}

fn main() {}
