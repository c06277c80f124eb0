use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    digest: [u8; 32], //~ not_flat_scalar
}

fn main() {}
