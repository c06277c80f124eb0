use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    tags: Vec<String>, //~ not_flat_scalar
}

fn main() {}
