use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(rename = 5)] //~ bad_attribute
    id: String,
}

fn main() {}
