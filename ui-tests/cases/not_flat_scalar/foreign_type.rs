use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    cause: std::io::ErrorKind, //~ not_flat_scalar
}

fn main() {}
