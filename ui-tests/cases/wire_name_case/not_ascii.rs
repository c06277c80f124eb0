use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    größe: i64, //~ wire_name_case
}

fn main() {}
