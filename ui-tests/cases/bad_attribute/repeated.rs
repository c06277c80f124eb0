use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(rename = "a", rename = "b")] //~ bad_attribute
    id: String,
}

fn main() {}
