use triggers_core::{LookupParams, LookupScalar};

#[derive(LookupScalar)]
struct Id<T>(i64, std::marker::PhantomData<T>); //~ ambiguous_scalar

#[derive(LookupParams)]
struct Params {
    id: Id<u8>,
}

fn main() {}
