use triggers_core::{Answer, LookupResult, Service};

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
    let _ = Service::builder("players").lookup_with("presence", 0, presence); //~ E0277
}
