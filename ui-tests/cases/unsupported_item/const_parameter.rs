use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome<const N: usize> {
    //~ unsupported_item
    count: i64,
}

fn main() {}
