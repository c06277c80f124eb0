//! A service in process: registration, its manifest and its answers.

mod answers;
mod layers;
mod manifest;
mod service_trait;
mod typed;

use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(LookupParams)]
struct Params {
    id: String,
}

#[derive(LookupResult)]
struct Outcome {
    score: f64,
    site: Option<String>,
}

async fn found(params: Params) -> Answer<Outcome> {
    Ok(Some(Outcome { score: 1.5, site: Some(params.id) }))
}

#[test]
fn every_registration_problem_is_reported_at_once() {
    let too_long = "x".repeat(129);
    let builder = ["ok", "twice", "a.b", "", "twice", "*", &too_long].into_iter();
    let error = builder
        .fold(Service::builder("my service"), |builder, name| builder.lookup(name, found))
        .build()
        .unwrap_err();
    let codes: Vec<_> = error.problems().iter().map(|problem| problem.code).collect();
    assert_eq!(
        codes,
        ["bad_name", "bad_name", "bad_name", "bad_name", "duplicate_lookup", "bad_name"]
    );
    assert!(format!("{error:?}").contains(
        "\n  [bad_name] the lookup name \"a.b\" is not allowed: a name is part of a NATS subject, \
         so use 1 to 128 of"
    ));
}
