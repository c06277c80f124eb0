use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(renmae = "id")] //~ bad_attribute
    player_id: String,
}

fn main() {}
