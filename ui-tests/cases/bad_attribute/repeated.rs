use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(rename = "a", rename = "b")]
    id: String,
}

fn main() {}
