use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(rename = "2fa")]
    two_factor: bool,
}

fn main() {}
