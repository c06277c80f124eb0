use triggers_core::LookupResult;

#[serde_with::serde_as] //~ custom_codec
#[derive(LookupResult)]
struct Outcome {
    #[serde_as(as = "DisplayFromStr")]
    id: i64,
}

fn main() {}
