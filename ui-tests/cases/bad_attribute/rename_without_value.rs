use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(rename)]
    id: String,
}

fn main() {}
