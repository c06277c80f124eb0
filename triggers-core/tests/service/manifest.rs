use std::path::Path;
use std::process::Command;
use std::{env, fs, panic};

use serde_json::json;
use triggers_core::{Manifest, Service};

use crate::found;

fn manifest(lookups: &[&str]) -> Manifest {
    let builder = lookups
        .iter()
        .fold(Service::builder("players"), |builder, name| builder.lookup(*name, found));
    builder.build().unwrap().manifest().clone()
}

#[test]
fn it_has_the_contracts_shape_with_lookups_by_name() {
    let lookup = |name| {
        format!(
            r#"{{"name":"{name}","params":[{id}],"result_fields":[{score},{site}]}}"#,
            id = r#"{"name":"id","type":"string","required":true}"#,
            score = r#"{"name":"score","type":"double","required":true}"#,
            site = r#"{"name":"site","type":"string"}"#
        )
    };
    let expected = format!(
        r#"{{"service":"players","supports_nodes":["lookup"],"runtime_lookups":[{},{}]}}"#,
        lookup("a"),
        lookup("b")
    );
    assert_eq!(serde_json::to_string(&manifest(&["b", "a"])).unwrap(), expected);
    assert_eq!(json!(manifest(&[])), json!({"service": "players", "supports_nodes": ["lookup"]}));
}

#[test]
fn the_hash_is_sha256_of_sorted_compact_json() {
    // From `json.dumps(manifest, sort_keys=True, separators=(",", ":"))` and `hashlib`.
    assert_eq!(
        manifest(&["a"]).hash(),
        "7ac765f2fa0a162c550b1c2b38fc0590f670e7a92691b87493a58cb8fa61efe1"
    );
    assert_eq!(manifest(&["a", "b"]).hash(), manifest(&["b", "a"]).hash());
}

#[test]
fn reading_takes_gos_spellings_and_keeps_unknown_keys() {
    let read: Manifest = serde_json::from_value(json!({
        "Service": "players",
        "actions": [{"name": "notify"}],
        "RuntimeLookups": [{
            "NAME": "a",
            "Params": null,
            "_name": 1,
            "ResultFields": [{"Name": "playerID", "Type": "int", "Required": false, "doc": "x"}],
        }],
    }))
    .unwrap();
    let expected = json!({
        "service": "players",
        "supports_nodes": [],
        "actions": [{"name": "notify"}],
        "runtime_lookups": [{
            "name": "a",
            "params": [],
            "_name": 1,
            "result_fields": [{"name": "playerID", "type": "int", "doc": "x"}],
        }],
    });
    assert_eq!((json!(read), read.violations()), (expected, vec![]));
    let twice = serde_json::from_str::<Manifest>(r#"{"service":"a","Service":"b"}"#).unwrap_err();
    assert!(twice.to_string().starts_with(r#"the key "Service" is given twice"#));
}

fn staleness(path: &Path) -> Option<String> {
    panic::catch_unwind(|| manifest(&["a"]).assert_fresh(path))
        .err()
        .map(|panic| *panic.downcast().unwrap())
}

#[test]
fn a_stale_file_fails_with_a_diff_and_a_resaved_one_passes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("manifest.json");
    assert!(
        staleness(&path)
            .unwrap()
            .contains("does not exist\nhelp: run this test with TRIGGERS_UPDATE_MANIFEST=1")
    );
    fs::write(&path, manifest(&["old"]).to_string()).unwrap();
    assert!(
        staleness(&path).unwrap().contains("-      \"name\": \"old\",\n+      \"name\": \"a\",\n")
    );
    fs::write(&path, format!("\u{feff}{}", manifest(&["a"])).replace('\n', "\r\n")).unwrap();
    assert_eq!(staleness(&path), None);
}

#[test]
fn the_variable_rewrites_the_file() {
    // Setting a variable is safe only for a child, so the test runs itself as one.
    if let Some(path) = env::var_os("MANIFEST_TO_REWRITE") {
        return manifest(&["a"]).assert_fresh(path);
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/manifest.json");
    let mut child = Command::new(env::current_exe().unwrap());
    testkit::stdout(
        child
            .arg("the_variable_rewrites")
            .env("MANIFEST_TO_REWRITE", &path)
            .env("TRIGGERS_UPDATE_MANIFEST", "1"),
    );
    assert_eq!(fs::read_to_string(path).unwrap(), format!("{}\n", manifest(&["a"])));
}
