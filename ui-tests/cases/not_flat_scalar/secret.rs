use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    token: secrecy::SecretString,
}

fn main() {}
