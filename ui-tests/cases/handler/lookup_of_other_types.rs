use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Outcome {
    is_active: bool,
}

#[derive(LookupResult)]
struct Other {
    count: i64,
}

const PRESENCE: triggers_core::Lookup<Params, Other> = triggers_core::Lookup::new("presence");

async fn presence(_: Params) -> Answer<Outcome> {
    Ok(None)
}

fn main() {
    let _ = Service::builder("players").lookup(PRESENCE, presence); //~ E0277
}
