use triggers_core::LookupScalar;

#[derive(serde::Serialize, serde::Deserialize, LookupScalar)]
struct Id(u32, std::marker::PhantomData<bool>); //~ ambiguous_scalar

fn main() {}
