use triggers_core::LookupParams;

#[derive(LookupParams)]
#[manifest(rename_all = "snake_case")] //~ bad_attribute
struct Params {
    id: String,
}

fn main() {}
