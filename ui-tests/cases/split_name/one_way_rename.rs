use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(rename(deserialize = "user_id"))] //~ split_name
    player_id: String,
}

fn main() {}
