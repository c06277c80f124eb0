use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(rename)] //~ bad_attribute
    id: String,
}

fn main() {}
