use triggers_core::LookupParams;

#[derive(LookupParams)]
#[manifest(rename_all = "snake_case")]
struct Params {
    id: String,
}

fn main() {}
