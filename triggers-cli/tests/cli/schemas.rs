//! `triggers schemas`, with real git checkouts.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::{Project, findings};

pub const UPDATE: &str = "schemas update --upstream up";
pub const TASK: &str = "{\n  \"properties\": {\"id\": {\"type\": \"string\"}}\n}\n";
const TASK_SHA256: &str = "b12759cec0532960a4052b6cecc1ddae844e4203412650d7467508807f9f766c";
pub const EXTENDED: &str = r#"{"properties": {"id": {"type": "string"}, "note": {}}}"#;
pub const BREAKING: &str = r#"{"properties": {"id": {"type": "integer"}}}"#;
const RETYPED: &str = "type_changed@task.schema.json:$.id";

impl Project {
    /// A project that has vendored `up`, and upstream's commit.
    pub fn vendoring() -> (Self, String) {
        let project = Self::new();
        let commit = project.publish(TASK);
        project.finds(UPDATE, 0, &["schema_added@task.schema.json"]);
        (project, commit)
    }

    pub fn publish(&self, task: &str) -> String {
        self.write("up/schemas/v1/task.schema.json", task).commit("up")
    }

    pub fn ledger(&self) -> Value {
        serde_json::from_str(&self.read("schemas/manifest.json")).unwrap()
    }

    pub fn vendored(&self) -> BTreeMap<String, String> {
        let files = walkdir::WalkDir::new(self.path("schemas"))
            .into_iter()
            .map(|entry| entry.unwrap().into_path());
        files
            .map(|path| {
                (
                    path.strip_prefix(self.path("schemas")).unwrap().display().to_string(),
                    fs::read_to_string(&path).unwrap_or_default(),
                )
            })
            .collect()
    }
}

#[test]
fn one_version_is_written_in_the_contracts_format() {
    let project = Project::new();
    let commit = project.publish(TASK);
    testkit::stdout(project.command("git").args([
        "-C",
        "up",
        "remote",
        "add",
        "origin",
        "https://me:hunter2@host.invalid/acme/wire.git",
    ]));
    project.report(UPDATE);
    let expected = format!(
        r#"{{
  "schema_version": "v1",
  "schemas": {{
    "task.schema.json": {{
      "sha256": "{TASK_SHA256}"
    }}
  }},
  "source": {{
    "commit": "{commit}",
    "path": "schemas/v1",
    "repository": "acme/wire"
  }}
}}
"#
    );
    assert_eq!(
        (project.read("schemas/manifest.json"), project.read("schemas/v1/task.schema.json")),
        (expected, TASK.to_owned())
    );
    project.finds("schemas check", 0, &[]);
    project.finds("schemas check-upstream --upstream up", 0, &[]);
}

#[test]
fn a_compatible_update_keeps_unknown_keys_and_other_files() {
    let (project, _) = Project::vendoring();
    let mut ledger = project.ledger();
    (ledger["owner"], ledger["source"]["branch"], ledger["schemas"]["task.schema.json"]["size"]) =
        (json!([1]), json!("main"), json!(7));
    project.write("schemas/manifest.json", &ledger).write("schemas/v1/docs/README.md", "kept");

    project.write("up/schemas/v1/events/login.schema.json", "{}");
    let commit = project.publish(EXTENDED);
    project.finds(
        UPDATE,
        0,
        &["optional_field_added@task.schema.json:$.note", "schema_added@events/login.schema.json"],
    );
    let ledger = project.ledger();
    assert_eq!(
        [&ledger["owner"], &ledger["source"], &ledger["schemas"]["task.schema.json"]["size"]],
        [
            &json!([1]),
            &json!({"branch": "main", "commit": commit, "path": "schemas/v1"}),
            &json!(7)
        ]
    );
    assert_eq!(
        [
            project.read("schemas/v1/docs/README.md"),
            project.read("schemas/v1/events/login.schema.json")
        ],
        ["kept", "{}"]
    );
    project.finds("schemas check", 0, &[]);
}

#[test]
fn a_breaking_update_changes_nothing_and_points_to_a_version_that_coexists() {
    let (project, first) = Project::vendoring();
    let (before, second) = (project.vendored(), project.publish(BREAKING));
    let report = project.finds(UPDATE, 1, &[RETYPED]);
    assert!(report["summary"].as_str().unwrap().ends_with("--schema-version v2"));
    assert_eq!(project.vendored(), before);

    project.finds(&format!("{UPDATE} --schema-version v2"), 0, &["schema_added@task.schema.json"]);
    assert_eq!(
        [project.read("schemas/v1/task.schema.json"), project.read("schemas/v2/task.schema.json")],
        [TASK, BREAKING]
    );
    let stored = include_str!("golden/v1/two-versions.manifest.json");
    let extra = project.read("schemas/extra.manifest.json");
    let extra = extra.replace(&first, "first").replace(&second, "second");
    assert_eq!(extra, include_str!("golden/v1/extra.manifest.json"));
    assert_eq!(project.ledger()["source"], json!({"commit": second, "path": "schemas/v2"}));

    // 0.1.0 kept every version in the one file.
    fs::remove_file(project.path("schemas/extra.manifest.json")).unwrap();
    project.write("schemas/manifest.json", stored).finds("schemas check", 0, &[]);
    project.finds("schemas check-upstream --upstream up", 0, &[]);
    project.write("schemas/v1/task.schema.json", "{}").finds(
        "schemas check",
        1,
        &["schema_modified"],
    );
    project.cannot(&format!("{UPDATE} --schema-version v9"), "has no folder schemas/v9");
}

#[test]
fn an_intended_break_can_be_acknowledged() {
    let (project, _) = Project::vendoring();
    project.publish(BREAKING);
    project.finds(&format!("{UPDATE} --acknowledge {RETYPED}"), 0, &[RETYPED]);
    assert_eq!(project.read("schemas/v1/task.schema.json"), BREAKING);
}

#[test]
fn a_hand_edit_neither_hides_a_break_nor_is_lost() {
    let (project, _) = Project::vendoring();
    project.publish(BREAKING);
    project.write("schemas/v1/task.schema.json", BREAKING).finds(UPDATE, 1, &[RETYPED]);
    project.cannot("schemas update", "is vendored");

    project.publish(TASK);
    project.finds(UPDATE, 0, &["schema_replaced"]);
    project.write("schemas/v1/task.schema.json", "{}").finds(UPDATE, 0, &["schema_replaced"]);
    assert_eq!(project.read("schemas/v1/task.schema.json.orig.orig"), "{}");
    assert_eq!(
        [
            project.read("schemas/v1/task.schema.json"),
            project.read("schemas/v1/task.schema.json.orig")
        ],
        [TASK, BREAKING]
    );
}

#[test]
fn an_upstream_that_no_commit_vouches_for_is_refused() {
    let (project, _) = Project::vendoring();
    let before = project.vendored();
    project
        .write("up/schemas/v1/task.schema.json", EXTENDED)
        .cannot(UPDATE, "uncommitted changes to task.schema.json");
    project.write("up/.gitignore", "ignored.json").publish(TASK);
    project
        .write("up/schemas/v1/ignored.json", "{}")
        .cannot(UPDATE, "uncommitted changes to ignored.json");
    fs::remove_file(project.path("up/schemas/v1/ignored.json")).unwrap();

    project.write("up/copy/schemas/v1/task.schema.json", TASK).commit("up");
    project.cannot("schemas update --upstream up/copy", "no checkout of its own");
    project
        .write("loose/schemas/v1/task.schema.json", TASK)
        .cannot("schemas update --upstream loose", "not in a git checkout");
    project.publish("{\"type\":");
    project.cannot(UPDATE, "task.schema.json is not valid JSON");
    assert_eq!(project.vendored(), before);
}

#[test]
fn drift_names_each_file_and_exits_1_where_failure_exits_2() {
    let (project, _) = Project::vendoring();
    project.write("up/schemas/v1/task.schema.json", BREAKING).write("up/schemas/v1/new.json", "{}");
    let before = project.vendored();
    project.finds(
        "schemas check-upstream --upstream up",
        1,
        &["upstream_drift", "upstream_drift", RETYPED, "schema_added@new.json"],
    );
    assert_eq!(project.vendored(), before);
    project.cannot("schemas check-upstream --upstream gone", "gone has no folder schemas/v1");

    fs::remove_file(project.path("schemas/v1/task.schema.json")).unwrap();
    project.write("schemas/v1/sub/extra.json", "{}").write("schemas/v2/task.json", "{}");
    let report = project.finds(
        "schemas check",
        1,
        &["schema_missing", "schema_unrecorded", "schema_unrecorded"],
    );
    let named: Vec<_> = findings(&report)
        .iter()
        .map(|finding| finding["message"].as_str().unwrap().split(' ').next().unwrap())
        .collect();
    assert_eq!(
        named,
        ["schemas/v1/sub/extra.json", "schemas/v1/task.schema.json", "schemas/v2/task.json"]
    );

    let outside =
        json!({"schema_version": "v1", "schemas": {}, "source": {"path": "../x"}}).to_string();
    for (corrupt, words) in [
        ("{", "not valid JSON"),
        ("", "is empty"),
        ("[]", "not a schema manifest"),
        (r#"{"schema_version":"v1","schemas":{"a":7}}"#, "not a schema manifest"),
        (r#"{"schema_version":"../x","schemas":{}}"#, "a version is"),
        (&outside, "outside its repository"),
    ] {
        for command in ["schemas check", UPDATE] {
            project.write("schemas/manifest.json", corrupt).cannot(command, words);
        }
    }
    project.cannot("schemas check --dir gone", "gone/manifest.json does not exist");
}

#[test]
fn a_crlf_checkout_passes() {
    let (project, _) = Project::vendoring();
    let ledger = project.ledger();
    for file in
        ["schemas/v1/task.schema.json", "schemas/manifest.json", "up/schemas/v1/task.schema.json"]
    {
        project.write(file, project.read(file).replace('\n', "\r\n"));
    }
    for command in ["schemas check", "schemas check-upstream --upstream up", UPDATE] {
        project.finds(command, 0, &[]);
    }
    assert_eq!(project.ledger(), ledger);
}

#[test]
fn with_no_upstream_the_local_files_are_recorded_and_judged_against_git() {
    let (project, task) = (Project::new(), "schemas/v1/task.schema.json");
    project.cannot("schemas update", "has no .json file");
    project.write(task, TASK).finds("schemas update", 0, &["schema_added@task.schema.json"]);
    assert_eq!(project.ledger()["source"], json!({"path": "schemas/v1"}));
    let (before, id) = (project.ledger(), "baseline_unknown@task.schema.json");
    project.write(task, TASK.trim()).finds("schemas update", 1, &[id]);
    assert_eq!(project.ledger(), before);
    project.finds(&format!("schemas update --acknowledge {id}"), 0, &[id]);

    project.commit(".");
    project.write(task, BREAKING).finds("schemas update", 1, &[RETYPED]);
    project.commit(".");
    project.finds("schemas update", 1, &[RETYPED]);
    project.write(task, EXTENDED).finds(
        "schemas update",
        0,
        &["optional_field_added@task.schema.json:$.note"],
    );
    project.finds("schemas check", 0, &[]);
}

#[test]
fn our_own_schemas_are_as_recorded() {
    let mut check = std::process::Command::new(crate::TRIGGERS);
    let summary = testkit::stdout(
        check.args(["schemas", "check"]).current_dir(testkit::workspace().join("triggers-core")),
    );
    assert_eq!(summary, "5 schemas checked; none differs from manifest.json\n");
}

#[test]
fn the_recorded_file_is_found_in_a_later_commit_than_its_manifest() {
    let (project, task) = (Project::new(), "schemas/v1/task.schema.json");
    project.write(task, EXTENDED).finds(
        "schemas update --dir schemas/v1/..",
        0,
        &["schema_added@task.schema.json"],
    );
    project.write(task, TASK).commit(".");
    project.write(task, EXTENDED).commit(".");
    project.write(task, TASK).finds(
        "schemas update",
        1,
        &["field_removed@task.schema.json:$.note"],
    );
}

#[test]
fn a_link_is_not_replaced_with_a_copy() {
    let (project, _) = Project::vendoring();
    fs::rename(project.path("schemas/v1"), project.path("real")).unwrap();
    std::os::unix::fs::symlink("../real", project.path("schemas/v1")).unwrap();
    project.publish(EXTENDED);
    project.cannot(UPDATE, "schemas/v1 is a link");
}
