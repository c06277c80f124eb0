use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    id: uuid::Uuid,
}

fn main() {}
