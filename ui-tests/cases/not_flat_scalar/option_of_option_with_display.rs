use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(display)]
    id: Option<Option<u64>>, //~ not_flat_scalar
}

fn main() {}
