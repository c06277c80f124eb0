use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(index)]
    id: String,
}

fn main() {}
