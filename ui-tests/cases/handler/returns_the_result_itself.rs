use triggers_core::{LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Outcome {
    is_active: bool,
}

async fn presence(_: Params) -> Outcome {
    Outcome { is_active: true }
}

fn main() {
    let _ = Service::builder("players").lookup("presence", presence); //~ E0277
}
