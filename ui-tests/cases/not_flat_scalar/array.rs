use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    digest: [u8; 32],
}

fn main() {}
