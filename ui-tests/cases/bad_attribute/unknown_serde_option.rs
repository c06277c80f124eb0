use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(renam = "id")]
    player_id: String,
}

fn main() {}
