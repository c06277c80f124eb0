use triggers_core::LookupScalar;

#[derive(serde::Serialize, LookupScalar)]
struct Id {
    //~ ambiguous_scalar
    value: u32,
}

fn main() {}
