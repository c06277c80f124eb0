use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(rename = "player\"id", any_case)] //~ wire_name_case
    player_id: String,
}

fn main() {}
