use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome;

fn main() {}
