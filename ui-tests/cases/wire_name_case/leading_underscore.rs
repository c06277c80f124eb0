use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    _id: String, //~ wire_name_case
}

fn main() {}
