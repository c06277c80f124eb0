use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(rename = "2fa")] //~ wire_name_case
    two_factor: bool,
}

fn main() {}
