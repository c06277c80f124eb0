use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(deserialize_with = "from_text")]
    id: i64,
}

fn main() {}
