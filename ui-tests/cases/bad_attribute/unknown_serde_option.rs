use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(renam = "id")] //~ bad_attribute
    player_id: String,
}

fn main() {}
