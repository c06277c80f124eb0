use triggers_core::LookupParams;

#[derive(LookupParams)]
#[allow(non_snake_case)]
struct Params {
    PlayerId: String, //~ wire_name_case
}

fn main() {}
