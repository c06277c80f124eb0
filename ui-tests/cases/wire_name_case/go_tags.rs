#[derive(triggers_core::LookupResult)]
struct Outcome {
    #[serde(rename = "site,omitempty")] //~ wire_name_case
    site: Option<String>,
    #[serde(rename = "-")] //~ wire_name_case
    secret: String,
}

fn main() {}
