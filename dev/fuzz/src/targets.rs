//! No input may panic, and each target asserts one thing more.

use std::sync::LazyLock;

use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};
use triggers_core::engine::{Binding, Engine, Limits, NodeSpec, Outcome, Pins, Record};
use triggers_core::flow::Flow;
use triggers_core::{Answer, LookupParams, LookupResult, Manifest, Service};

use crate::model::{Derive, Direction};
use triggers_cli::diff::rules::{CHANGE_UNJUDGED, REF_UNRESOLVED};
use triggers_cli::diff::{self, schema::Files};

type Target = fn(&[u8]);

pub const ALL: [(&str, Target); 7] = [
    ("request", request),
    ("reply", reply),
    ("expression", expression),
    ("manifest", manifest),
    ("flow", flow),
    ("schema", schema),
    ("derive", derive),
];

#[derive(LookupParams, LookupResult)]
struct Scalars {
    s: String,
    i: i64,
    d: f64,
    b: bool,
}

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());

static SERVICE: LazyLock<Service> = LazyLock::new(|| {
    async fn echo(params: Scalars) -> Answer<Scalars> {
        Ok(Some(params))
    }
    Service::builder("fuzz").lookup("echo", echo).build().unwrap()
});

/// `found` has the values that serde_json reads in `written`, wherever it can read that.
fn assert_same_values(found: impl Fn(&str) -> Value, written: &[u8], under: &str) {
    if let Ok(written) = serde_json::from_slice::<Value>(written) {
        ["s", "i", "b"]
            .iter()
            .filter(|key| written[under][key] != -0.0)
            .for_each(|key| assert_eq!(found(key), written[under][key]));
        assert_eq!(found("d").as_f64(), written[under]["d"].as_f64());
    }
}

fn request(bytes: &[u8]) {
    let reply = RUNTIME.block_on(SERVICE.answer("echo", bytes));
    serde_json::from_slice::<serde::de::IgnoredAny>(&reply).unwrap();
    if let Ok(Scalars { s, i, d, b }) = Scalars::from_request(bytes) {
        assert_same_values(
            |key| json!({"s": s, "i": i, "d": d, "b": b})[key].clone(),
            bytes,
            "params",
        );
    }
}

/// Runs a node whose `s` is `cel`, with nothing to answer it.
fn run_node(cel: &str, record: &mut Record, pins: &mut Pins) -> Option<Outcome> {
    let engine = Engine::in_process([], Limits::default());
    let params = &[
        ("s", Binding::cel(cel)),
        ("i", Binding::cel("0")),
        ("d", Binding::cel("0")),
        ("b", Binding::cel("true")),
    ];
    let spec = NodeSpec {
        id: "n",
        service: "fuzz",
        declaration: SERVICE.manifest().lookup("echo")?,
        lookup_ref: "r",
        params,
    };
    Some(RUNTIME.block_on(engine.node(spec).ok()?.run(record, &mut engine.attempt(), pins)))
}

/// A pin is read by the code that reads a reply.
fn reply(bytes: &[u8]) {
    let (text, mut record) = (String::from_utf8_lossy(bytes), Record::new());
    let mut pins = serde_json::from_value(json!({"replies": {"n": text}})).unwrap();
    if run_node("''", &mut record, &mut pins) == Some(Outcome::Pinned) {
        assert_same_values(|key| record[&format!("r_{key}")].clone(), text.as_bytes(), "fields");
    }
}

fn expression(bytes: &[u8]) {
    let before: Record = serde_json::from_value(json!({"s": "héllo", "i": i64::MIN, "u": u64::MAX, "d": 0.5, "l": [1, "a"], "m": {"k": null}})).unwrap();
    let mut record = before.clone();
    run_node(&String::from_utf8_lossy(bytes), &mut record, &mut Pins::default());
    assert_eq!(record, before);
}

fn manifest(bytes: &[u8]) {
    if let Ok(manifest) = serde_json::from_slice::<Manifest>(bytes) {
        assert_eq!(
            serde_json::from_str::<Manifest>(&manifest.to_string()).unwrap().hash(),
            manifest.hash()
        );
        assert!(
            !diff::manifest::compare(SERVICE.manifest(), &manifest, |_| &Value::Null).is_empty()
                || manifest == *SERVICE.manifest()
        );
    }
}

fn flow(bytes: &[u8]) {
    static MANIFESTS: LazyLock<[Manifest; 1]> = LazyLock::new(|| {
        [serde_json::from_str(include_str!("../../../examples/presence.manifest.json")).unwrap()]
    });
    let text = String::from_utf8_lossy(bytes);
    if let Ok(flow) = Flow::parse(&text) {
        let analysis = flow.analyze(&*MANIFESTS);
        assert!(analysis.findings().iter().all(|finding| text.get(finding.span.clone()).is_some()));
        assert!(analysis.node_ids().all(|node| analysis.fields(node).is_some()));
    }
}

/// One schema, or two in a row. None has a change from itself.
fn schema(bytes: &[u8]) {
    let schemas: Vec<Value> =
        serde_json::Deserializer::from_slice(bytes).into_iter().map_while(Result::ok).collect();
    let compare = |old, new| {
        diff::schema::compare(&Files::from([("", old)]), &Files::from([("", new)]))
            .unwrap_or_default()
    };
    if let (Some(first), Some(last)) = (schemas.first(), schemas.last()) {
        let copy = first.clone();
        let changes = compare(first, &copy);
        assert!(
            changes.is_empty()
                || changes
                    .iter()
                    .any(|change| [REF_UNRESOLVED, CHANGE_UNJUDGED].contains(&change.rule)),
            "{changes:?}"
        );
        compare(&copy, last);
    }
}

/// Whatever a derive is given, it writes Rust.
fn derive(bytes: &[u8]) {
    // rustc's lexer refuses this prefix before any derive could see it, and proc-macro2's takes it.
    let Ok(file) = syn::parse_file(&String::from_utf8_lossy(bytes).replace("k#", "")) else {
        return;
    };
    for item in file.items {
        let input = match item {
            syn::Item::Struct(item) => item.into(),
            syn::Item::Enum(item) => item.into(),
            _ => continue,
        };
        for derive in
            [Derive::Record(Direction::Params), Derive::Record(Direction::Result), Derive::Scalar]
        {
            syn::parse2::<syn::File>(crate::expand::derive(&input, derive)).unwrap();
        }
    }
}
