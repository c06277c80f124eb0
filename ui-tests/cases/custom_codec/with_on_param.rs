use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(with = "as_text")] //~ custom_codec
    id: i64,
}

fn main() {}
