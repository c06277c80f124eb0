use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    is_valid: bool,
    #[manifest(via = triggers_core::via::Secret)]
    token: secrecy::SecretString, //~ wrong_direction
}

fn main() {}
