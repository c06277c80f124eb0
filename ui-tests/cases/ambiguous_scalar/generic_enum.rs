use triggers_core::LookupScalar;

#[derive(serde::Serialize, LookupScalar)]
#[serde(untagged)]
enum Either<T> {
    //~ ambiguous_scalar
    Known(T),
    Other(String),
}

fn main() {}
