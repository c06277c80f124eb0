use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    site: Option<Option<String>>, //~ not_flat_scalar
}

fn main() {}
