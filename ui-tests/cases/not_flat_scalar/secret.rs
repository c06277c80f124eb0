use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    token: secrecy::SecretString, //~ not_flat_scalar
}

fn main() {}
