#[derive(triggers_core::LookupResult)]
struct Outcome {
    #[serde(rename = "site,omitempty")]
    site: Option<String>,
    #[serde(rename = "-")]
    secret: String,
}

fn main() {}
