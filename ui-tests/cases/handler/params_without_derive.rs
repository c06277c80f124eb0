use triggers_core::{Answer, LookupResult, Service};

struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Outcome {
    is_active: bool,
}

async fn presence(_: Params) -> Answer<Outcome> {
    Ok(None)
}

fn main() {
    let _ = Service::builder("players").lookup("presence", presence); //~ E0277
}
