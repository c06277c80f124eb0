use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(required)]
    #[manifest(required)]
    id: String,
}

fn main() {}
