use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(type = "string")]
    tags: Vec<String>, //~ not_flat_scalar
}

fn main() {}
