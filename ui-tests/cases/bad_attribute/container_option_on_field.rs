use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(crate = "triggers_core")]
    id: String,
}

fn main() {}
