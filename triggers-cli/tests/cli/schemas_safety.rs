//! `triggers schemas` loses no file, and writes a manifest that the contract's own tool takes.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::schemas::{BREAKING, EXTENDED, TASK, UPDATE};
use crate::{Project, TRIGGERS};

const VENDORED: &str = "schemas/v1/task.schema.json";

#[test]
fn an_update_that_fails_part_way_is_undone_and_stays_so() {
    let (project, _) = Project::vendoring();
    project.write("up/schemas/v1/a.json", "{}").write("up/schemas/v1/z/b.json", "{}");
    project.publish(EXTENDED);
    // A file stands where a folder is needed, so the second of the renames fails.
    let before = project.write("schemas/v1/z", "in the way").vendored();
    project.cannot(UPDATE, "so it is unchanged");
    assert_eq!(project.vendored(), before);
    project.finds("schemas check", 0, &[]);
    assert_eq!(project.vendored(), before);
}

#[test]
fn after_a_kill_the_checks_write_nothing_and_an_update_keeps_later_work() {
    let (project, _) = Project::vendoring();
    project.publish(EXTENDED);
    // The schema was renamed into place, and the manifest was not. 0.1.0 left a `.ready`.
    project
        .write("schemas/.triggers-staging/old/v1/task.schema.json", TASK)
        .write(VENDORED, EXTENDED);
    project.write("schemas/.triggers-staging/new/manifest.json", "{}");
    project.write("schemas/.ready/v1/task.schema.json", BREAKING);
    project.write("schemas/v1/notes.md", "notes").write("schemas/v1/mine.json", "{}");

    let before = project.vendored();
    project.finds("schemas check", 1, &["schema_modified", "schema_unrecorded"]);
    assert_eq!(project.run("schemas check-upstream --upstream up").code, 1);
    assert_eq!(project.vendored(), before);

    project.write(VENDORED, "\"edited\"");
    assert_eq!(project.run(UPDATE).code, 0);
    project.finds("schemas check", 0, &[]);
    let kept = ["notes.md", "mine.json.orig", "task.schema.json.orig", "task.schema.json"];
    let kept = kept.map(|name| project.read(&format!("schemas/v1/{name}")));
    assert_eq!(kept, ["notes", "{}", "\"edited\"", EXTENDED]);
}

#[test]
fn two_first_updates_at_once_both_take_effect() {
    let project = Project::new();
    project.write("up/schemas/v2/task.schema.json", BREAKING).publish(TASK);
    for _ in 0..10 {
        let updates = ["v1", "v2"].map(|version| {
            let mut update = project.command(TRIGGERS);
            update.args(UPDATE.split(' ')).args(["--schema-version", version]);
            update.stdout(Stdio::null()).spawn().unwrap()
        });
        assert_eq!(updates.map(|mut update| update.wait().unwrap().success()), [true; 2]);
        let report = project.finds("schemas check", 0, &[]);
        assert!(report["summary"].as_str().unwrap().starts_with("2 schemas"));
        fs::remove_dir_all(project.path("schemas")).unwrap();
    }
}

#[test]
fn the_manifest_has_only_what_the_contracts_tool_would_write() {
    let (project, _) = Project::vendoring();
    for name in ["common.json", "more/b.schema.json"] {
        project.write(&format!("up/schemas/v1/{name}"), "{}");
    }
    let commit = project.publish(TASK);
    for version in ["v1", "v2"] {
        assert_eq!(project.run(&format!("{UPDATE} --schema-version {version}")).code, 0);
        let ledger = project.ledger();
        let expected = json!({
            "schema_version": version,
            "schemas": {"task.schema.json": ledger["schemas"]["task.schema.json"]},
            "source": {"commit": commit, "path": format!("schemas/{version}")},
        });
        assert_eq!(ledger, expected);
    }
    project.finds("schemas check-upstream --upstream up", 0, &[]);
    project.write("schemas/v1/common.json", "true").write("schemas/v2/more/b.schema.json", "true");
    project.finds("schemas check", 1, &["schema_modified"; 2]);
}

#[test]
fn a_file_of_our_own_is_kept_when_vendoring_begins() {
    let project = Project::new();
    assert_eq!(project.write(VENDORED, TASK).run("schemas update").code, 0);
    project.publish(EXTENDED);
    project.write("schemas/extra.manifest.json", "{}").cannot(UPDATE, "not a schema manifest");
    fs::remove_file(project.path("schemas/extra.manifest.json")).unwrap();
    assert_eq!(project.run(UPDATE).code, 0);
    assert_eq!(project.read(&format!("{VENDORED}.orig")), TASK);
}

#[test]
fn a_kept_copy_has_the_bytes_of_the_original() {
    let (project, _) = Project::vendoring();
    let text = "\u{feff}{\r\n\"title\": \"é\"\r}";
    let originals = [
        ("utf8.json", text.as_bytes().to_vec()),
        ("utf16le.json", text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("utf16be.json", text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ];
    for (name, bytes) in &originals {
        fs::write(project.path("schemas/v1").join(name), bytes).unwrap();
    }
    assert_eq!(project.run(UPDATE).code, 0);
    for (name, bytes) in originals {
        assert_eq!(fs::read(project.path(&format!("schemas/v1/{name}.orig"))).unwrap(), bytes);
    }
}
