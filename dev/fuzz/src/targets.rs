//! No input may panic, and each target asserts one thing more.

use std::sync::LazyLock;

use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};
use triggers_core::engine::{Binding, Engine, Limits, NodeSpec, Outcome, Pins, Record};
use triggers_core::flow::Flow;
use triggers_core::flow::cel::{Fields, Types, compile};
use triggers_core::manifest::Field;
use triggers_core::{Answer, LookupParams, LookupResult, Manifest, Service};

use crate::model::{Derive, Direction};
use triggers_cli::diff::rules::{CHANGE_UNJUDGED, Class, REF_UNRESOLVED};
use triggers_cli::{Source, diff, judge_reports};

type Target = fn(&[u8]);

pub const ALL: [(&str, Target); 10] = [
    ("request", request),
    ("reply", reply),
    ("expression", expression),
    ("pattern", pattern),
    ("cost", crate::cost::cost),
    ("manifest", manifest),
    ("flow", flow),
    ("schema", schema),
    ("report", report),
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
    let fields = json!({
        "s": "héllo", "i": i64::MIN, "u": u64::MAX, "d": 0.5, "l": [1.5, "a"], "m": {"k": null},
    });
    let before: Record = serde_json::from_value(fields).unwrap();
    let mut record = before.clone();
    run_node(&String::from_utf8_lossy(bytes), &mut record, &mut Pins::default());
    assert_eq!(record, before);
}

/// It survives being written, and if we call it compatible with ours, our callers still work.
fn manifest(bytes: &[u8]) {
    let Ok(new) = serde_json::from_slice::<Manifest>(bytes) else { return };
    assert_eq!(serde_json::from_str::<Manifest>(&new.to_string()).unwrap().hash(), new.hash());

    let old = &MANIFESTS[0];
    let changes = diff::manifest::compare(old, &new, |_| &Value::Null);
    if changes.iter().any(|change| change.rule.class == Class::Breaking) {
        return;
    }
    for before in &old.runtime_lookups {
        let after = new.lookup(&before.name).expect("no lookup is removed");
        let is_among = |fields: &[Field], field: &Field| {
            let same = fields.iter().find(|it| (&it.name, &it.ty) == (&field.name, &field.ty));
            same.is_some_and(|same| same.required || !field.required)
        };
        assert!(after.params.iter().all(|param| is_among(&before.params, param)));
        assert!(before.result_fields.iter().all(|field| is_among(&after.result_fields, field)));
    }
}

static MANIFESTS: LazyLock<[Manifest; 1]> = LazyLock::new(|| {
    [serde_json::from_str(include_str!("../../../examples/presence.manifest.json")).unwrap()]
});

/// A pattern is refused or searched, and never panics. Any text matches itself, once it is quoted.
fn pattern(bytes: &[u8]) {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let fields = Fields::new().with("text", Types::STRING).with("pattern", Types::STRING);
    let matches = compile("text.matches(pattern)", &fields).unwrap();
    let search = |pattern: &str| {
        let record = serde_json::from_value(json!({"text": text, "pattern": pattern})).unwrap();
        matches.evaluate(&record)
    };
    let _any_outcome = search(&text);
    if !text.contains('\\') {
        assert_eq!(search(&format!(r"^\Q{text}\E$")), Ok(true.into()));
    }
}

fn flow(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(flow) = Flow::parse(&text) {
        let analysis = flow.analyze(&*MANIFESTS);
        assert!(analysis.findings().iter().all(|finding| text.get(finding.span.clone()).is_some()));
        assert!(analysis.node_ids().all(|node| analysis.fields(node).is_some()));
    }
}

/// Two schemas, and then values. No schema has a change from itself, though it may have parts that
/// cannot be judged. Two with no change between them agree on every value.
fn schema(bytes: &[u8]) {
    let values: Vec<Value> =
        serde_json::Deserializer::from_slice(bytes).into_iter().map_while(Result::ok).collect();
    let compare = |old, new| diff::schema::compare(&[("", old)].into(), &[("", new)].into()).ok();
    let Some(old) = values.first() else { return };
    let copy = old.clone();
    for change in compare(old, &copy).unwrap_or_default() {
        assert!([REF_UNRESOLVED, CHANGE_UNJUDGED].contains(&change.rule), "{change:?}");
    }

    let Some(new) = values.get(1) else { return };
    let is_unchanged = compare(old, new).is_some_and(|changes| changes.is_empty());
    // The validator cannot take every loop of references, and knows one draft by default.
    let has_dollar = format!("{old}{new}").contains('$');
    if is_unchanged
        && !has_dollar
        && let (Ok(old), Ok(new)) = (jsonschema::validator_for(old), jsonschema::validator_for(new))
    {
        let usual =
            [json!(null), json!(true), json!(1), json!(0.5), json!("a"), json!([]), json!({})];
        for value in values.iter().chain(&usual) {
            assert_eq!(old.is_valid(value), new.is_valid(value), "{value}");
        }
    }
}

/// A report of the declaration suite. Its matrix shows a failure exactly where a finding has one.
fn report(bytes: &[u8]) {
    let Ok(source) = Source::new("sdk".to_owned(), bytes) else { return };
    let Ok(report) = judge_reports(&[source]) else { return };
    let report = json!(report);
    let cases = |list: &str, is_failure: fn(&Value) -> bool| {
        let failures = report[list].as_array().unwrap().iter().filter(|item| is_failure(item));
        Vec::from_iter(failures.filter_map(|item| item["case"].as_str()))
    };
    assert_eq!(
        cases("cases", |row| row["results"]["sdk"] == "FAIL"),
        cases("findings", |finding| finding["severity"] == "error"),
    );
    assert!(report["findings"].as_array().unwrap().iter().all(|finding| finding["line"].is_u64()));
}

/// Whatever a derive is given, it writes Rust.
fn derive(bytes: &[u8]) {
    // rustc's lexer refuses this prefix before any derive could see it, and proc-macro2's takes it.
    let Ok(file) = syn::parse_file(&String::from_utf8_lossy(bytes).replace("k#", "")) else {
        return;
    };
    for item in file.items {
        let input: syn::DeriveInput = match item {
            syn::Item::Struct(item) => item.into(),
            syn::Item::Enum(item) => item.into(),
            _ => continue,
        };
        for derive in
            [Derive::Record(Direction::Params), Derive::Record(Direction::Result), Derive::Scalar]
        {
            syn::parse2::<syn::File>(crate::expand::derive(input.clone(), derive)).unwrap();
        }
    }
}
