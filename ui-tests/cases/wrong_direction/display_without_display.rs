use triggers_core::LookupResult;

#[derive(LookupResult)]
struct Outcome {
    #[manifest(display)]
    path: std::path::PathBuf, //~ wrong_direction
}

fn main() {}
