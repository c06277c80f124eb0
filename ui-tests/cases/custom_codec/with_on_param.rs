use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(with = "as_text")]
    id: i64,
}

fn main() {}
