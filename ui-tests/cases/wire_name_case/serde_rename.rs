use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(rename = "is-active")] //~ wire_name_case
    is_active: bool,
}

fn main() {}
