use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    id: Box<i64>, //~ not_flat_scalar
}

fn main() {}
