use triggers_core::LookupParams;

type String = Vec<u8>;

#[derive(LookupParams)]
struct Params {
    name: String, //~ not_flat_scalar
}

fn main() {}
