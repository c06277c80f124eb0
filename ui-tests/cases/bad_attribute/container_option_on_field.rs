use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(crate = "triggers_core")] //~ bad_attribute
    id: String,
}

fn main() {}
