use triggers_core::LookupParams;

#[derive(LookupParams)]
#[manifest(callable)]
struct Params {
    #[manifest(via = triggers_core::via::Secret)]
    token: secrecy::SecretString, //~ wrong_direction
}

fn main() {}
