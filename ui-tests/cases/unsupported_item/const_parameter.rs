use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome<const N: usize> {
    count: i64,
}

fn main() {}
