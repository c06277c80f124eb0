use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(alias = "user_id")]
    player_id: String,
}

fn main() {}
