use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(display)]
    path: Option<std::path::PathBuf>, //~ wrong_direction
}

fn main() {}
