use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    id: String,
    #[manifest(rename = "id")]
    player_id: String,
}

fn main() {}
