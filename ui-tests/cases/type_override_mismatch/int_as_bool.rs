use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "bool")]
    flag: u8,
}

fn main() {}
