use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Outcome {
    is_active: bool,
}

struct Db;

async fn presence(_: Db, _: Params) -> Answer<Outcome> {
    Ok(None)
}

fn main() {
    let _ = Service::builder("players").lookup_with("presence", Db, presence); //~ E0277
}
