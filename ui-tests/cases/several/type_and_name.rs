use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(rename = "Tags")] //~ wire_name_case
    tags: Vec<String>, //~ not_flat_scalar
}

fn main() {}
