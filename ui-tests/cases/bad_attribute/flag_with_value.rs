use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(skip = false)] //~ bad_attribute
    id: String,
}

fn main() {}
