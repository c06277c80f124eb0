use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(rename = "Tags")]
    tags: Vec<String>,
}

fn main() {}
