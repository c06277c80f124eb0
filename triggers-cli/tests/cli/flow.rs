//! `triggers flow`. The rules themselves are tested in triggers-core.

use std::fs;

use serde_json::json;

use crate::{BROKEN, LOGIN, PRESENCE, Project, findings};

const FAULTS: [&str; 3] =
    ["lookup_failed_branch_references_result", "lookup_param_missing", "lookup_param_undeclared"];

fn project() -> Project {
    let project = Project::new();
    project.write("m.json", PRESENCE).write("login.yml", LOGIN).write("broken.yaml", BROKEN);
    project
}

#[test]
fn files_as_people_save_them_give_the_same_report() {
    let (project, check) = (project(), "flow check broken.yaml --manifest m.json");
    project.finds(check, 1, &FAULTS);
    let clean = project.run(check).stdout;
    let saves: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save in saves {
        fs::write(project.path("broken.yaml"), save(BROKEN)).unwrap();
        fs::write(project.path("m.json"), save(PRESENCE)).unwrap();
        assert_eq!(project.run(check).stdout, clean);
    }
    fs::write(project.path("broken.yaml"), b"# caf\xe9").unwrap();
    project.cannot(check, "broken.yaml is not UTF-8 text");
}

#[test]
fn a_folder_is_every_flow_in_it_and_one_bad_file_hides_no_other() {
    let project = project();
    project.finds("flow check login.yml --manifest m.json", 0, &[]);
    project.write(".hidden/x.yaml", "{").write("notes.txt", "{");
    project.finds("flow check . --manifest m.json", 1, &FAULTS);

    project.write("a/bad.yaml", "nodes:\n  - a\n b: c");
    let report = project.finds(
        "flow check . --manifest m.json",
        2,
        &[&["cannot_run"][..], &FAULTS].concat(),
    );
    assert_eq!(
        (&findings(&report)[0]["file"], &findings(&report)[0]["line"]),
        (&json!("./a/bad.yaml"), &json!(3))
    );
    assert!(report["summary"].as_str().unwrap().starts_with("release is blocked"));
}

#[test]
fn what_cannot_be_read_is_named() {
    let project = project();
    fs::create_dir(project.path("empty")).unwrap();
    fs::File::create(project.path("huge.yaml")).unwrap().set_len(1 << 30).unwrap();
    project
        .write("other.json", PRESENCE.replace("bool", "int"))
        .write("cut.json", &PRESENCE[..40])
        .write("list.json", "[]")
        .write("deep.json", format!("{{\"a\":{}", "[".repeat(200)));
    let cases = [
        ("gone.yaml", "cannot read gone.yaml"),
        ("empty", "has no flow"),
        ("huge.yaml", "larger than 64 MiB"),
        ("login.yml --manifest cut.json", "cut.json is not valid JSON"),
        ("login.yml --manifest list.json", "list.json is not a lookup manifest"),
        ("login.yml --manifest deep.json", "nests more than 127 levels"),
        ("login.yml --manifest m.json --manifest other.json", "different manifests of service"),
    ];
    for (arguments, words) in cases {
        project.cannot(&format!("flow check {arguments}"), words);
    }
}

#[test]
fn fields_lists_what_a_node_may_bind() {
    let project = project();
    let report = project.finds("flow fields login.yml mail --manifest m.json", 0, &[]);
    let field =
        |name| json!({"name": name, "type": "string", "optional": false, "origins": ["login"]});
    assert_eq!(report["fields"], json!([field("player_id"), field("tenant_id")]));
    project.finds("flow fields login.yml notify", 0, &["lookup_unknown"]);
    project.cannot("flow fields login.yml notfy", r#"did you mean "notify"?"#);
}

#[test]
fn only_a_manifest_is_passed_over_in_a_folder() {
    for flow in [
        r#"{"service": "players", "nodes": []}"#,
        r#"{"service": "players", "ndoes": []}"#,
        r#"{"supports_nodes": ["lookup"], "nodes": []}"#,
    ] {
        let project = Project::new();
        project.write("f/a.json", flow).write("f/b.yaml", LOGIN).write("f/m.json", PRESENCE);
        let (code, report) = project.report("flow check f --manifest f/m.json");
        assert_eq!(code, 1, "{flow}");
        assert!(crate::findings(&report).iter().all(|finding| finding["file"] == "f/a.json"));
    }
}

#[test]
fn fields_says_why_a_flow_lacks_the_node() {
    project().write("empty.yaml", "").cannot("flow fields empty.yaml notify", "must be a map");
}

#[test]
fn an_enums_values_are_checked_and_listed() {
    let mut manifest: serde_json::Value = serde_json::from_str(PRESENCE).unwrap();
    manifest["field_details"] = json!({"presence": {
        "params": {"tenant_id": {"values": ["EU", "US"]}},
        "result_fields": {
            "last_site": {"values": ["casino", "poker"], "open": true},
            "is_active": {"format": "yes-no"},
        },
    }});
    let project = project();
    project.write("m.json", manifest.to_string());
    let check = "flow check login.yml --manifest m.json";
    let report = project.finds(check, 1, &["lookup_param_value_unknown"]);
    assert!(findings(&report)[0].to_string().contains(r#"did you mean \"EU\"?"#), "{report}");

    let fields = "flow fields login.yml notify --manifest m.json";
    let table = project.run(fields).stdout;
    for words in [r#"check  "casino", "poker", and others"#, "check  in the format yes-no"] {
        assert!(table.contains(words), "{table}");
    }
    let listed = &project.finds(fields, 0, &[])["fields"];
    assert_eq!(listed[2]["format"], "yes-no");
    assert_eq!(
        (&listed[3]["values"], &listed[3]["open"]),
        (&json!(["casino", "poker"]), &json!(true))
    );
}
