use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    is_valid: bool,
    token: secrecy::SecretString,
}

fn main() {}
