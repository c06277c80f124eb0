use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(rename = 5)]
    id: String,
}

fn main() {}
