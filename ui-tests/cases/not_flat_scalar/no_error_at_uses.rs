use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct Params {
    tags: Vec<String>, //~ not_flat_scalar
}

#[derive(LookupResult)]
struct Outcome {
    tags: Vec<String>, //~ not_flat_scalar
}

async fn echo(params: Params) -> Answer<Outcome> {
    Ok(Some(Outcome { tags: params.tags }))
}

fn main() {
    let _ = Service::builder("players").lookup("echo", echo);
    const _: usize = Params::FIELDS.len();
}
