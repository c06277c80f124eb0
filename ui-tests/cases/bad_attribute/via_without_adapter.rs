use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(via)] //~ bad_attribute
    at: std::time::SystemTime,
}

fn main() {}
