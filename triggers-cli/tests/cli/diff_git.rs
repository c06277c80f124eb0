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

#[test]
fn what_git_cannot_read_is_never_taken_for_new() {
    let git = |project: &Project, arguments: &str| {
        let mut git = project.command("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@invalid"]);
        testkit::stdout(git.args(arguments.split(' '))).trim().to_owned()
    };
    for lost in ["s/a.json", "s"] {
        let project = Project::new();
        project.write("s/a.json", r#"{"type": "string"}"#).commit(".");
        let id = git(&project, &format!("rev-parse HEAD:{lost}"));
        let object = project.path(&format!(".git/objects/{}/{}", &id[..2], &id[2..]));
        std::fs::remove_file(object).unwrap();
        project.cannot("diff --against HEAD s/a.json", "git cannot read");
        project.cannot("diff --against HEAD s", "git cannot read");
    }

    let project = Project::new();
    let commit = project.write("other", "").commit(".");
    git(&project, &format!("update-index --add --cacheinfo 160000,{commit},s"));
    git(&project, "commit --message=submodule");
    project.write("s/v1/a.json", "{}");
    for path in ["s", "s/v1", "s/v1/a.json"] {
        project.cannot(&format!("diff --against HEAD {path}"), "is a submodule");
    }
}

#[test]
fn links_and_odd_names_in_a_folder_get_a_quick_answer() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    let project = Project::new();
    project.write("s/v1/a.json", "{}").write("flows/login.yaml", crate::LOGIN);
    for lock in ["s/v1/.#a.json", "flows/.#login.yaml"] {
        symlink("editor@host.1", project.path(lock)).unwrap();
    }
    project.write("m", crate::PRESENCE).finds("flow check flows --manifest m", 0, &[]);
    project.finds("diff s s", 0, &[]);
    project.finds("schemas update --dir s", 0, &["schema_added@a.json"]);

    for level in 0..40 {
        project.write(&format!("d/{level}/a.json"), "{}").write("d/40/a.json", "{}");
        for name in ["x", "y"] {
            let link = project.path(&format!("d/{level}/{name}"));
            symlink(format!("../{}", level + 1), link).unwrap();
        }
    }
    let name = std::ffi::OsStr::from_bytes(b"\xff.json");
    std::fs::write(project.path("s/v1").join(name), "{}").unwrap();
    project.commit(".");
    for (folder, words) in [("d/20", "links to folders"), ("s", "is not UTF-8")] {
        project.cannot(&format!("diff {folder} {folder}"), words);
        project.cannot(&format!("diff --against HEAD {folder}"), words);
    }
}

#[test]
fn an_annotation_names_its_file_from_the_top_of_the_repository() {
    let project = Project::new();
    project.write("api/a.json", r#"{"type": "string"}"#).commit(".");
    project.write("api/a.json", r#"{"type": "integer"}"#);
    let absolute = project.path("api/a.json");
    for path in ["a.json", "../api/a.json", absolute.to_str().unwrap()] {
        let mut diff = project.command(crate::TRIGGERS);
        diff.current_dir(project.path("api"));
        let output =
            crate::Output::of(diff.args(["diff", "--format=github", "--against=HEAD", path]));
        assert!(output.stdout.starts_with("::error file=api/a.json,line=1,"), "{output:?}");
    }
}
