use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(rename(serialize = "player", deserialize = "user"))] //~ split_name
    id: String,
}

fn main() {}
