//! Release validation and the field picker.

mod cost;
mod enums;
mod expressions;
mod fields;
mod hosts;
mod picker;
mod reading;
mod wiring;

use serde_json::json;
use triggers_core::Manifest;
use triggers_core::flow::{Finding, Flow};

fn manifests() -> [Manifest; 1] {
    let required = |name: &str, ty: &str| json!({"name": name, "type": ty, "required": true});
    let manifest = json!({"service": "players", "runtime_lookups": [
        {
            "name": "presence",
            "params": [required("id", "string")],
            "result_fields": [required("on", "bool"), {"name": "site", "type": "string"}],
        },
        {
            "name": "rank",
            "params": [required("score", "double")],
            "result_fields": [required("place", "int")],
        },
        {
            "name": "lax",
            "params": [{"name": "id", "type": "string"}],
            "result_fields": [required("on", "bool")],
        },
    ]});
    [serde_json::from_value(manifest).unwrap()]
}

/// A flow that starts at `in`. Each of `edges` is a path, such as `in a:failed b`, with commas
/// between.
fn flow(nodes: &[&str], edges: &str) -> String {
    let mut text = "nodes:\n  - {id: in, kind: source, fields: {id: string, n: int}}\n".to_owned();
    text.extend(nodes.iter().map(|node| format!("  - {{{node}}}\n")));
    text.push_str("edges:\n");
    for path in edges.split(',') {
        for pair in path.split_whitespace().collect::<Vec<_>>().windows(2) {
            let (source, port) = pair[0].split_once(':').unwrap_or((pair[0], "null"));
            let target = pair[1].split(':').next().unwrap();
            text.push_str(&format!(
                "  - {{source: {source}, source_port: {port}, target: {target}}}\n"
            ));
        }
    }
    text
}

fn presence(id: &str, lookup_ref: &str) -> String {
    format!(
        "id: {id}, kind: lookup, service: players, lookup: presence, lookup_ref: {lookup_ref}, \
         params: {{id: {{field: id}}}}"
    )
}

/// An action that binds a field.
fn uses(id: &str, field: &str) -> String {
    format!("id: {id}, kind: action, inputs: {{x: {{field: {field}}}}}")
}

const END: &str = "id: end, kind: action";
const TIMER: &str = "id: timer, kind: durable_timer";

fn findings(text: &str) -> Vec<Finding> {
    Flow::parse(text).unwrap().analyze(&manifests()).findings()
}

/// Asserts each finding's code, and the text that it underlines.
#[track_caller]
fn finds(text: &str, expected: &[(&str, &str)]) -> Vec<Finding> {
    let found = findings(text);
    let brief: Vec<_> =
        found.iter().map(|finding| (finding.code, &text[finding.span.clone()])).collect();
    assert_eq!(brief, expected, "{found:#?}");
    found
}
