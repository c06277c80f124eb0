use triggers_core::{LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Outcome {
    is_active: bool,
}

fn presence(_: u8, _: Params) -> anyhow::Result<Option<Outcome>> {
    Ok(None)
}

fn main() {
    let _ = Service::builder("players").lookup_blocking("presence", 0_u8, presence); //~ E0277
}
