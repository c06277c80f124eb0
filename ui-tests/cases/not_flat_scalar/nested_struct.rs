use triggers_core::LookupParams;

struct Address {
    city: String,
}

#[derive(LookupParams)]
struct Params {
    address: Address, //~ not_flat_scalar
}

fn main() {}
