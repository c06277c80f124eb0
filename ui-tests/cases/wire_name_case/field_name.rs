use triggers_core::LookupParams;

#[derive(LookupParams)]
#[allow(non_snake_case)]
struct Params {
    PlayerId: String,
}

fn main() {}
