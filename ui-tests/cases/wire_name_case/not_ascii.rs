use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    größe: i64,
}

fn main() {}
