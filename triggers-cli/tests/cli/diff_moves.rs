//! `triggers diff --against`, after a file has moved.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::{PRESENCE, Project};

const TYPE_CHANGED: &str = "type_changed@presence.result_fields.is_active";

#[derive(Clone, Copy, Debug)]
enum Step {
    Untracked,
    Staged,
    Committed,
}

/// Commits `files` with the tag `released`.
fn released(files: &[(&str, String)]) -> Project {
    let project = Project::new();
    for (name, text) in files {
        project.write(name, text);
    }
    project.commit(".");
    testkit::stdout(project.command("git").args(["tag", "released"]));
    project
}

fn rename(project: &Project, from: &str, to: &str) {
    fs::create_dir_all(project.path(to).parent().unwrap()).unwrap();
    fs::rename(project.path(from), project.path(to)).unwrap();
}

fn record(project: &Project, step: Step) {
    match step {
        Step::Untracked => {}
        Step::Staged => drop(testkit::stdout(project.command("git").args(["add", "--all"]))),
        Step::Committed => drop(project.commit(".")),
    }
}

const STEPS: [Step; 3] = [Step::Untracked, Step::Staged, Step::Committed];

fn object(field: &str, ty: &str) -> String {
    json!({"type": "object", "properties": {field: {"type": ty}}}).to_string()
}

#[test]
fn a_file_that_has_moved_is_compared_with_what_it_was() {
    // On one line, the manifest has nothing in common with its old text.
    let changed: Value = serde_json::from_str(&PRESENCE.replace("bool", "int")).unwrap();
    let cases = [
        (PRESENCE.to_owned(), changed.to_string(), TYPE_CHANGED),
        (PRESENCE.to_owned(), PRESENCE.replace("players", "people"), "service_removed@players"),
        (object("id", "string"), object("id", "integer"), "type_changed@$.id"),
        (r#"{"type":"string"}"#.to_owned(), r#"{"type":"null"}"#.to_owned(), "type_changed@$"),
    ];
    for (old, new, id) in &cases {
        for (step, to) in STEPS.into_iter().zip(["b.json", "api/a.json", "api/b.json"]) {
            let diff = format!("diff --against released {to}");
            let project = released(&[("a.json", old.clone())]);
            rename(&project, "a.json", to);
            record(project.write(to, new), step);
            let report = project.finds(&diff, 1, &[id]);
            assert_eq!(report["moved"], json!([{"from": "a.json", "to": to}]), "{step:?}");
            assert_eq!(project.write(to, old).finds(&diff, 0, &[])["verdict"], "unchanged");
        }
    }
}

#[test]
fn a_file_that_is_moved_and_then_rewritten_is_followed_through_each_step() {
    for step in [Step::Staged, Step::Committed] {
        let project = released(&[("a.json", object("id", "string"))]);
        rename(&project, "a.json", "b.json");
        project.commit(".");
        rename(&project, "b.json", "c.json");
        record(&project, step);
        project.write("c.json", object("key", "integer"));
        let expected = ["field_removed@$.id", "optional_field_added@$.key"];
        project.finds("diff --against released c.json", 1, &expected);
    }
}

#[test]
fn a_folder_that_has_moved_is_compared_with_what_it_was() {
    for step in STEPS {
        let project = released(&[
            ("old/a.json", object("id", "string")),
            ("old/b.json", object("id", "integer")),
            ("old/deep/m.json", PRESENCE.to_owned()),
            ("old/dropped.json", r#"{"enum": [1]}"#.to_owned()),
        ]);
        rename(&project, "old", "api/new");
        fs::remove_file(project.path("api/new/dropped.json")).unwrap();
        // `a` is now exactly what `b` was, and so git takes it for `b`.
        project.write("api/new/a.json", object("id", "integer"));
        project.write("api/new/added.json", object("id", "null"));
        record(project.write("api/new/deep/m.json", PRESENCE.replace("bool", "int")), step);

        let in_manifest = TYPE_CHANGED.replace('@', "@deep/m.json:");
        let expected = [
            "type_changed@a.json:$.id",
            "schema_added@added.json",
            "schema_removed@dropped.json",
            &in_manifest,
        ];
        project.finds("diff --against released api/new", 1, &expected);
        project.finds("diff --against released api/new/a.json", 1, &["type_changed@$.id"]);
        project.finds("diff --against released api/new/deep/m.json", 1, &[TYPE_CHANGED]);
    }
}

#[test]
fn within_a_folder_a_schema_also_loses_its_name_and_a_manifest_does_not() {
    let project = released(&[
        ("api/a.json", object("id", "string")),
        ("api/m.json", PRESENCE.to_owned()),
        ("outside.json", object("key", "string")),
    ]);
    for (from, to) in [("api/a", "api/b"), ("api/m", "api/n"), ("outside", "api/inside")] {
        rename(&project, &format!("{from}.json"), &format!("{to}.json"));
    }
    project
        .write("api/b.json", object("id", "null"))
        .write("api/inside.json", object("key", "null"));
    let expected =
        ["schema_removed@a.json", "type_changed@b.json:$.id", "type_changed@inside.json:$.key"];
    project.finds("diff --against released api", 1, &expected);
}

#[test]
fn a_new_file_stays_new_when_an_unrelated_one_is_deleted() {
    let other = json!({"service": "bank", "runtime_lookups": [
        {"name": "rate", "result_fields": [{"name": "percent", "type": "double"}]},
    ]});
    for step in STEPS {
        let project = released(&[
            ("bank/manifest.json", other.to_string()),
            ("bank/rate.json", r#"{"enum": ["fixed", "floating"]}"#.to_owned()),
            ("bank/package.json", r#"{"version": "1"}"#.to_owned()),
            ("bank/site.json", r#"{"debug": true}"#.to_owned()),
            ("bank/broken.json", "{\0".to_owned()),
        ]);
        fs::remove_dir_all(project.path("bank")).unwrap();
        project.write("players/manifest.json", PRESENCE);
        record(project.write("players/site.json", object("site", "string")), step);
        let expected = ["service_added@manifest.json:players", "schema_added@site.json"];
        project.finds("diff --against released players", 0, &expected);
    }
}

#[test]
fn a_file_is_followed_whatever_is_left_at_its_old_path() {
    let changed = PRESENCE.replace("bool", "int");
    let other_service =
        |project: &Project| _ = project.write("a.json", PRESENCE.replace("players", "bank"));
    let note = |project: &Project| _ = project.write("a.json", "This has moved.");
    let link = |project: &Project| symlink("api/b.json", project.path("a.json")).unwrap();
    for leave in [other_service, note, link] {
        for step in STEPS {
            let project = released(&[("a.json", PRESENCE.to_owned())]);
            rename(&project, "a.json", "api/b.json");
            leave(project.write("api/b.json", &changed));
            record(&project, step);
            project.finds("diff --against released api/b.json", 1, &[TYPE_CHANGED]);
        }
    }

    let project = released(&[("a.manifest", PRESENCE.to_owned())]);
    rename(&project, "a.manifest", "api/a.json");
    project.write("api/a.json", changed).commit(".");
    project.finds("diff --against released api/a.json", 1, &[TYPE_CHANGED]);
}

#[test]
fn manifests_that_trade_their_files_names_are_known_by_their_services() {
    let bank = PRESENCE.replace("players", "bank");
    let project = released(&[("api/a.json", PRESENCE.to_owned())]);
    project.write("api/a.json", &bank).write("api/b.json", PRESENCE);
    project.finds("diff --against released api", 0, &["service_added@a.json:bank"]);
}

#[test]
fn a_file_with_two_possible_origins_is_not_guessed() {
    let project =
        released(&[("x/a.json", object("id", "string")), ("y/a.json", object("id", "null"))]);
    for folder in ["x", "y"] {
        fs::remove_dir_all(project.path(folder)).unwrap();
    }
    project.write("z/a.json", object("id", "integer"));
    project.cannot("diff --against released z/a.json", "from x/a.json or from y/a.json");
}
