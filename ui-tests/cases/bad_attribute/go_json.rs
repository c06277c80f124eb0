use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(json = "id")]
    player_id: String,
}

fn main() {}
