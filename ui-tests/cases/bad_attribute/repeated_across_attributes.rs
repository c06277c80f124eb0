use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(required)]
    #[manifest(required)] //~ bad_attribute
    id: String,
}

fn main() {}
