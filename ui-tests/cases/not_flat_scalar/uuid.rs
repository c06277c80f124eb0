use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    id: uuid::Uuid, //~ not_flat_scalar
}

fn main() {}
