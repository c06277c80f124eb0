use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(rename_all = "snake")] //~ bad_attribute
struct Params {
    id: String,
}

fn main() {}
