use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    counts: std::collections::HashMap<String, i64>, //~ not_flat_scalar
}

fn main() {}
