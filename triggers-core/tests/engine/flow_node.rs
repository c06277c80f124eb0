//! Nodes that are built from a checked flow.

use serde_json::{Value, json};
use triggers_core::engine::{Engine, Limits, Outcome};
use triggers_core::flow::Flow;
use triggers_core::manifest::BuildError;
use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(LookupParams, LookupResult)]
struct Share {
    share: f64,
}

/// What the node `id` merges as `share`, when that param is `cel`.
async fn share(id: &str, cel: &str, record: Value) -> Result<(Outcome, Value), BuildError> {
    async fn echo(params: Share) -> Answer<Share> {
        Ok(Some(params))
    }
    let service = Service::builder("s").lookup("echo", echo).build().unwrap();
    let lookup = json!({
        "id": "split", "kind": "lookup", "service": "s", "lookup": "echo", "lookup_ref": "got",
        "params": {"share": {"cel": cel}},
    });
    let fields = json!({"amount": "double", "parts": "double", "n": "int", "list": "string"});
    let outputs = json!({"either": {"cel": "[n, amount][n]"}, "many": {"cel": "[n]"}});
    let flow = json!({
        "nodes": [
            {"id": "in", "kind": "source", "fields": fields},
            {"id": "map", "kind": "mapping", "outputs": outputs},
            lookup,
            {"id": "end", "kind": "action"},
        ],
        "edges": [
            {"source": "in", "target": "map"},
            {"source": "map", "target": "split"},
            {"source": "split", "target": "end"},
        ],
    });
    let (flow, manifests) = (Flow::parse(&flow.to_string()).unwrap(), [service.manifest().clone()]);
    let engine = Engine::in_process([service], Limits::default());
    let node = engine.flow_node(&flow.analyze(&manifests), id)?;
    let (outcome, record) = crate::run(&engine, &node, record).await;
    Ok((outcome, record["got_share"].clone()))
}

#[tokio::test(start_paused = true)]
async fn a_fields_declared_type_decides_and_not_its_spelling() {
    let record = json!({"amount": 5, "parts": 2, "n": 5.0, "list": "x", "either": 3});
    for (cel, value) in [
        ("amount / parts", 2.5),
        ("n / 2", 2.0),
        ("type(n) == int && list == 'x' ? 1.0 : 0.0", 1.0),
        ("double(either) / 2.0", 1.5),
    ] {
        let got = share("split", cel, record.clone()).await;
        assert_eq!(got, Ok((Outcome::Found, json!(value))), "{cel}");
    }
    let (outcome, _) = share("split", "list != 'x' ? 1.0 : 0.0", json!({})).await.unwrap();
    assert!(outcome.to_string().contains("required field that is missing"), "{outcome}");
    let (outcome, _) = share("split", "n / 2", json!({"n": 5.5})).await.unwrap();
    assert!(outcome.to_string().contains("not of its declared type"), "{outcome}");
}

#[tokio::test(start_paused = true)]
async fn only_a_lookup_node_of_a_flow_that_passes_is_built() {
    for (id, cel, words) in [
        ("end", "amount", "[node_unknown]"),
        ("split", "amount / n", "[expression_invalid]"),
        ("split", "either / either", "could be an int or a double"),
        ("split", "many[0]", "is not flat"),
    ] {
        let error = share(id, cel, json!({})).await.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
