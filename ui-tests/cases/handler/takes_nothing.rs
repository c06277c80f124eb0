use triggers_core::{Answer, LookupResult, Service};

#[derive(LookupResult)]
struct Outcome {
    is_active: bool,
}

async fn presence() -> Answer<Outcome> {
    Ok(None)
}

fn main() {
    let _ = Service::builder("players").lookup("presence", presence); //~ E0277
}
