use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(rename(serialize = "player", deserialize = "user"))]
    id: String,
}

fn main() {}
