use triggers_core::LookupParams;

type String = Vec<u8>;

#[derive(LookupParams)]
struct Params {
    name: String,
}

fn main() {}
