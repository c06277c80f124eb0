use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Id<T>(std::marker::PhantomData<T>);

fn main() {}
