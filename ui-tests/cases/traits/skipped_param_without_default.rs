use triggers_core::LookupParams;

struct Clock;

#[derive(LookupParams)]
struct Params {
    id: String,
    #[manifest(skip)]
    clock: Clock, //~ E0277
}

fn main() {}
