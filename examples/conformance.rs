//! The lookups that `triggers parity live` calls, as docs/parity.md specifies them.

use std::time::Duration;

use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct NoParams;

#[derive(LookupResult)]
struct NeverSent {
    never: bool,
}

#[derive(LookupParams, LookupResult)]
struct Scalars {
    s: String,
    i: i64,
    d: f64,
    b: bool,
}

#[derive(LookupParams)]
struct OptionalParams {
    present: bool,
}

#[derive(LookupResult)]
struct Optionals {
    present: bool,
    s: Option<&'static str>,
    i: Option<i64>,
    d: Option<f64>,
    b: Option<bool>,
}

/// Each number under the other's declaration.
#[derive(LookupParams, LookupResult)]
struct Numbers {
    #[manifest(type = "int")]
    i: f64,
    #[manifest(type = "double")]
    d: i64,
}

#[derive(LookupParams, LookupResult)]
struct Pause {
    ms: u64,
}

async fn absent(_: NoParams) -> Answer<NeverSent> {
    Ok(None)
}

async fn echo<P>(params: P) -> Answer<P> {
    Ok(Some(params))
}

async fn error(_: NoParams) -> Answer<NeverSent> {
    Err("conformance-secret".into())
}

async fn optional(OptionalParams { present }: OptionalParams) -> Answer<Optionals> {
    Ok(Some(Optionals {
        present,
        s: present.then_some(""),
        i: present.then_some(0),
        d: present.then_some(0.0),
        b: present.then_some(false),
    }))
}

async fn sleep(params: Pause) -> Answer<Pause> {
    tokio::time::sleep(Duration::from_millis(params.ms)).await;
    Ok(Some(params))
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let service = Service::builder("conformance_rust")
        .lookup("conformance_absent", absent)
        .lookup("conformance_echo", echo::<Scalars>)
        .lookup("conformance_error", error)
        .lookup("conformance_numbers", echo::<Numbers>)
        .lookup("conformance_optional", optional)
        .lookup("conformance_sleep", sleep)
        .build()?;
    examples::run(&service, &[]).await
}
