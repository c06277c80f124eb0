use triggers_core::LookupResult;

type Option = String;

#[derive(LookupResult)]
struct Outcome {
    #[serde(skip_serializing_if = "Option::is_none")] //~ omit_without_option
    site: Option,
}

fn main() {}
