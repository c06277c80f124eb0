use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params<T> {
    id: T,
}

fn main() {}
