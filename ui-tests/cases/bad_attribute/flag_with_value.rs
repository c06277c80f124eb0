use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(skip = false)]
    id: String,
}

fn main() {}
