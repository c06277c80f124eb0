use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(deserialize_with = "from_text")] //~ custom_codec
    id: i64,
}

fn main() {}
