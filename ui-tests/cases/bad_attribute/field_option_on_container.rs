use triggers_core::LookupParams;

#[derive(LookupParams)]
#[manifest(required)] //~ bad_attribute
struct Params {
    id: String,
}

fn main() {}
