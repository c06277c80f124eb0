use triggers_core::LookupScalar;

#[derive(LookupScalar)]
struct Id<T>(std::marker::PhantomData<T>); //~ unsupported_item

fn main() {}
