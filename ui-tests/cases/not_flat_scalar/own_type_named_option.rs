use triggers_core::LookupResult;

struct Option<T>(T);

#[derive(LookupResult)]
struct Outcome {
    site: Option<String>, //~ not_flat_scalar
}

fn main() {}
