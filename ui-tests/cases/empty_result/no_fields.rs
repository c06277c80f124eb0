use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {} //~ empty_result

fn main() {}
