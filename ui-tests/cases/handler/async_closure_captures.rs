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
    let site = String::new();
    let _ = Service::builder("players").lookup("presence", async move |_: Params| {
        //~ E0277
        Ok(Some(Outcome { is_active: site.is_empty() }))
    });
}
