use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    is_valid: bool,
    token: secrecy::SecretString, //~ not_flat_scalar
}

fn main() {}
