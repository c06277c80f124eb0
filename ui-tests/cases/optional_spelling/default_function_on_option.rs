use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[serde(default = "home")] //~ optional_spelling
    site: Option<String>,
}

fn main() {}
