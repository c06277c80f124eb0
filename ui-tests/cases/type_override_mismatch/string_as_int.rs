use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(type = "int")]
    id: String,
}

fn main() {}
