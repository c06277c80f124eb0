use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
#[manifest(display)]
struct Id<T>(u64, std::marker::PhantomData<T>);

#[derive(LookupParams)]
struct Params {
    id: Id<u8>, //~ wrong_direction
}

fn main() {}
