use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Inner {
    count: i64,
}

#[derive(LookupResult)]
struct Outcome {
    inner: Inner, //~ not_flat_scalar
}

fn main() {}
