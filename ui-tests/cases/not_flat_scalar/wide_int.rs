use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    balance: i128, //~ not_flat_scalar
}

fn main() {}
