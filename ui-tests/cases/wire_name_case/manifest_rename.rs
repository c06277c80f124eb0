use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(rename = "playerID")]
    player_id: String,
}

fn main() {}
