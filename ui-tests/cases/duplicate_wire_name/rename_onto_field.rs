use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    id: String,
    #[manifest(rename = "id")] //~ duplicate_wire_name
    player_id: String,
}

fn main() {}
