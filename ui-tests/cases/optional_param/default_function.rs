use triggers_core::LookupParams;

#[derive(LookupParams)]
struct Params {
    #[serde(default = "ten")]
    limit: i64,
}

fn main() {}
