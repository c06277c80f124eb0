use triggers_core::LookupResult;

#[derive(LookupResult)]
#[serde(rename_all = "camelCase")] //~ wire_name_case
struct Outcome {
    is_active: bool,
    last_site: String,
}

fn main() {}
