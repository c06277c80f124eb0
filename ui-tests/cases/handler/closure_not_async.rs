use triggers_core::{LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Outcome {
    is_active: bool,
}

fn main() {
    let _ = Service::builder("players")
        .lookup("presence", |_: Params| Ok(Some(Outcome { is_active: true }))); //~ E0277
}
