use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    name: str, //~ not_flat_scalar
}

fn main() {}
