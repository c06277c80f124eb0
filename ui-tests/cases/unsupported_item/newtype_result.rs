use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome(bool); //~ unsupported_item

fn main() {}
