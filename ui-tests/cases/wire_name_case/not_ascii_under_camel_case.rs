use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(rename_all = "camelCase")]
struct Params {
    état: String, //~ wire_name_case
}

fn main() {}
