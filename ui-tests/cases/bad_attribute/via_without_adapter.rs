use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(via)]
    at: std::time::SystemTime,
}

fn main() {}
