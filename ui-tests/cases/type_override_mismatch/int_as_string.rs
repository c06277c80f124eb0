use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(type = "string")]
    id: u64,
}

fn main() {}
