use triggers_core::{LookupResult, LookupScalar};

#[derive(LookupScalar)]
#[manifest(via = triggers_core::via::Secret)]
struct Token(secrecy::SecretString);

#[derive(LookupResult)]
struct Outcome {
    is_valid: bool,
    token: Option<Token>, //~ wrong_direction
}

fn main() {}
