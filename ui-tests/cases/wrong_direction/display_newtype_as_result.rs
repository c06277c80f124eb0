use triggers_core::{LookupResult, LookupScalar};

#[derive(LookupScalar)]
#[manifest(display)]
struct File(std::path::PathBuf);

#[derive(LookupResult)]
struct Outcome {
    file: File, //~ wrong_direction
}

fn main() {}
