use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(rename(deserialize = "user_id"))]
    player_id: String,
}

fn main() {}
