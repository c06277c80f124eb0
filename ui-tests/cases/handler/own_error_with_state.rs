use triggers_core::{LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Outcome {
    is_active: bool,
}

async fn presence(_: u8, _: Params) -> std::io::Result<Option<Outcome>> {
    Ok(None)
}

fn main() {
    let _ = Service::builder("players").lookup_with("presence", 0_u8, presence); //~ E0277
}
