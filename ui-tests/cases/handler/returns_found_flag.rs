use triggers_core::{LookupError, LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Outcome {
    is_active: bool,
}

async fn presence(_: Params) -> Result<(bool, Outcome), LookupError> {
    Ok((true, Outcome { is_active: true }))
}

fn main() {
    let _ = Service::builder("players").lookup("presence", presence); //~ E0277
}
