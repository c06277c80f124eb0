//! Our JSON Schemas and our code accept and refuse the same fixtures. Those of a released version
//! are never edited, so that what it stored keeps opening.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use testkit::Server;
use triggers_core::flow::Flow;
use triggers_core::{LookupParams, Manifest};

use crate::bindings::Scalars;
use crate::replies::parrot;
use crate::run;

async fn agree(format: &str, code_accepts: impl AsyncFn(&Value) -> bool) {
    let read = |path: String| {
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
    };
    let schema = jsonschema::validator_for(
        &serde_json::from_str(&read(format!("schemas/v1/{format}.schema.json"))).unwrap(),
    )
    .unwrap();
    let fixtures = read(format!("tests/golden/v1/{format}.jsonl"));
    assert!(fixtures.contains(r#"{"accept""#) && fixtures.contains(r#"{"refuse""#));
    for line in fixtures.lines() {
        let fixture: Value = serde_json::from_str(line).unwrap();
        let (is_good, value) =
            fixture.get("accept").map_or((false, &fixture["refuse"]), |value| (true, value));
        assert_eq!(
            (schema.is_valid(value), code_accepts(value).await),
            (is_good, is_good),
            "(schema, code) on {line}"
        );
    }
}

#[tokio::test]
async fn requests() {
    agree("request", async |request| Scalars::from_request(request.to_string().as_bytes()).is_ok())
        .await;
}

#[tokio::test]
async fn replies() {
    let server = Server::start();
    let (engine, node) = parrot(&server, "golden", "1000").await;
    agree("reply", async |reply| {
        ["found", "not_found", "error"]
            .contains(&run(&engine, &node, json!({"reply": reply.to_string()})).await.0.label())
    })
    .await;
}

#[tokio::test]
async fn manifests() {
    let opens_whole = async |json: &Value| {
        let manifest = serde_json::from_value::<Manifest>(json.clone())
            .ok()
            .filter(|manifest| manifest.violations().is_empty());
        manifest.inspect(|manifest| assert_eq!(json!(manifest), *json)).is_some()
    };
    agree("manifest", opens_whole).await;
}

#[tokio::test]
async fn flows() {
    let has_its_shape = async |flow: &Value| {
        let findings = Flow::parse(&flow.to_string()).unwrap().analyze(&[]).findings();
        !findings.iter().any(|finding| ["flow_invalid", "key_unknown"].contains(&finding.code))
    };
    agree("flow", has_its_shape).await;
}
