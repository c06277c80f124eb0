use triggers_core::{LookupResult, LookupScalar};

#[derive(serde::Serialize, LookupScalar)]
struct Id(i64);

struct Code;

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("code")
    }
}

#[derive(serde::Serialize)]
struct Key(u8);

#[derive(LookupResult)]
#[manifest(callable)]
struct Outcome {
    id: Id, //~ wrong_direction
    #[manifest(display)]
    code: Option<Code>, //~ wrong_direction
    #[manifest(serde = "int")]
    key: Key, //~ wrong_direction
}

fn main() {}
