use triggers_core::LookupParams;

struct Address {
    city: String,
}

#[derive(LookupParams)]
struct Params {
    address: Address,
}

fn main() {}
