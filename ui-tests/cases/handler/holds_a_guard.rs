use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Outcome {
    is_active: bool,
}

static CALLS: std::sync::Mutex<u32> = std::sync::Mutex::new(0);

async fn presence(_: Params) -> Answer<Outcome> {
    let _calls = CALLS.lock().unwrap();
    std::future::ready(Ok(None)).await
}

fn main() {
    let _ = Service::builder("players").lookup("presence", presence); //~ error
}
