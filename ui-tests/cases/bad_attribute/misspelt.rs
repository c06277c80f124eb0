use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(renmae = "id")]
    player_id: String,
}

fn main() {}
