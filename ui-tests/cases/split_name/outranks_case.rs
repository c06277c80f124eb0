use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(rename(deserialize = "playerId"))]
    player_id: String,
}

fn main() {}
