use triggers_core::LookupParams;

#[derive(LookupParams)]
enum Params {
    ById,
    ByName,
}

fn main() {}
