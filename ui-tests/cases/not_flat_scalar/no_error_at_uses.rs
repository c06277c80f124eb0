use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct Params {
    tags: Vec<String>,
}

#[derive(LookupResult)]
struct Outcome {
    tags: Vec<String>,
}

async fn echo(params: Params) -> Answer<Outcome> {
    Ok(Some(Outcome { tags: params.tags }))
}

fn main() {
    let _ = Service::builder("players").lookup("echo", echo);
    const _: usize = Params::FIELDS.len();
}
