use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(default, alias = "labels", rename = "Tags")]
    tags: Vec<String>,
}

fn main() {}
