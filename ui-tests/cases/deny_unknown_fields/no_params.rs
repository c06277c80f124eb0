use triggers_core::LookupParams;

#[derive(LookupParams)]
#[serde(deny_unknown_fields)] //~ deny_unknown_fields
struct Params {}

fn main() {}
