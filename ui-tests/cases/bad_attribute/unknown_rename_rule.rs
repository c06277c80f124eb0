use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(rename_all = "snake")]
struct Params {
    id: String,
}

fn main() {}
