use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(default = "home")]
    site: Option<String>,
}

fn main() {}
