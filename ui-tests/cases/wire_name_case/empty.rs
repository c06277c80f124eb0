use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[manifest(rename = "")] //~ wire_name_case
    id: String,
}

fn main() {}
