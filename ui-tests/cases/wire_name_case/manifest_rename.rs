use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(rename = "playerID")] //~ wire_name_case
    player_id: String,
}

fn main() {}
