use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome(bool);

fn main() {}
