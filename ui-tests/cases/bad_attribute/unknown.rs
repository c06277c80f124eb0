use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(index)] //~ bad_attribute
    id: String,
}

fn main() {}
