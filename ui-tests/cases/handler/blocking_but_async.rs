use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Outcome {
    is_active: bool,
}

async fn presence(_: u8, _: Params) -> Answer<Outcome> {
    Ok(None)
}

fn main() {
    let _ = Service::builder("players").lookup_blocking("presence", 0_u8, presence); //~ E0277
}
