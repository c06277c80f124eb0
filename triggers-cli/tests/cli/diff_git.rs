//! `triggers diff` on folders, and against a git ref.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::{PRESENCE, Project};

#[test]
fn folders_are_compared_at_any_depth_with_references_between_files() {
    let project = Project::new();
    for (side, ty) in [("v2", "string"), ("v3", "integer")] {
        project.write(
            &format!("{side}/task.json"),
            json!({"properties": {"id": {"$ref": "shared/my%20ids.json#/$defs/id"}}}),
        );
        project.write(
            &format!("{side}/shared/my ids.json"),
            json!({"type": "null", "$defs": {"id": {"type": ty}}}),
        );
        project
            .write(&format!("{side}/{side}.json"), "{}")
            .write(&format!("{side}/README.md"), side);
    }
    let report = project.finds(
        "diff v2 v3",
        1,
        &["type_changed@task.json:$.id", "schema_removed@v2.json", "schema_added@v3.json"],
    );
    assert_eq!(report["schema_version"], "v3");
    (0..5000).for_each(|n| _ = project.write(&format!("many/{n}.json"), "{}"));
    project.write("many/last.json", "{}").cannot("diff v2 many", "the limit is 5000");
    project.cannot("diff v2 v3/v3.json", "two files or two folders");
    project.cannot("diff v2 v3 --flows v2", "--flows needs lookup manifests");
}

#[test]
fn two_files_with_one_id_keep_their_own_definitions() {
    let project = Project::new();
    let schema =
        |ty| json!({"$id": "urn:example:task", "$ref": "#/$defs/a", "$defs": {"a": {"type": ty}}});
    for changed in ["a", "b"] {
        for name in ["a", "b"] {
            project.write(&format!("old/{name}.json"), schema("string")).write(
                &format!("new/{name}.json"),
                schema(if name == changed { "integer" } else { "string" }),
            );
        }
        project.finds("diff old new", 1, &[&format!("type_changed@{changed}.json:$")]);
    }
}

#[test]
fn against_reads_the_old_side_from_git() {
    let project = Project::new();
    project
        .write("api/m.json", PRESENCE)
        .write("api/v1/a.json", r#"{"type":"string"}"#)
        .write("api/v1/[b].json", "{}")
        .write("api/v10/a.json", "{}");
    project.commit(".");
    project.finds("diff --against main .", 0, &[]);

    project
        .write("api/m.json", PRESENCE.replace("bool", "int"))
        .write("api/new.json", PRESENCE)
        .write("api/v1/c.json", r#"{"$ref":"gone.json"}"#);
    fs::remove_file(project.path("api/v1/[b].json")).unwrap();
    project.finds(
        "diff --against main api/m.json",
        1,
        &["type_changed@presence.result_fields.is_active"],
    );
    project.finds("diff --against main api/new.json", 0, &["service_added@players"]);
    project.finds("diff --against main api/v1/c.json", 0, &["schema_added@$"]);
    project.finds("diff --against main api/v1/[b].json", 1, &["schema_removed@$"]);
    project.finds(
        "diff --against HEAD api/v1/",
        1,
        &["schema_added@c.json", "schema_removed@[b].json"],
    );
}

#[test]
fn a_wrong_ref_or_path_is_never_taken_for_a_new_file() {
    let project = Project::new();
    project.write("m.json", PRESENCE).cannot("diff --against main m.json", "not in a git checkout");
    project.commit(".");
    project.cannot("diff --against origin/main m.json", "git has no commit \"origin/main\"");
    project.cannot("diff --against=--output=x m.json", "git has no commit");
    project.cannot("diff --against main gone.json", "on either side");
}

#[test]
fn links_are_followed_as_each_side_has_them() {
    let project = Project::new();
    project
        .write("common/c.json", r#"{"type":"string"}"#)
        .write("schemas/v2/a.json", "{}")
        .write("other.json", r#"{"type":"null"}"#);
    symlink("../../common", project.path("schemas/v2/common")).unwrap();
    symlink("common/c.json", project.path("current.json")).unwrap();
    project.commit(".");

    project.write("common/c.json", r#"{"type":"integer"}"#);
    let report =
        project.finds("diff --against HEAD schemas", 1, &["type_changed@v2/common/c.json:$"]);
    assert_eq!(report["schema_version"], "v3");
    fs::remove_file(project.path("current.json")).unwrap();
    symlink("other.json", project.path("current.json")).unwrap();
    project.finds("diff --against HEAD current.json", 1, &["type_changed@$"]);
}

#[test]
fn a_manifest_whose_file_is_renamed_is_the_same_service() {
    Project::new().write("old/a.json", PRESENCE).write("new/b.json", PRESENCE).finds(
        "diff old new",
        0,
        &[],
    );
}
