//! `triggers diff` on lookup manifests, and what it means for flows.

use serde_json::{Value, json};

use crate::{LOGIN, PRESENCE, Project, findings};

const DIFF: &str = "diff old.json new.json";

fn changed(edit: impl FnOnce(&mut Value)) -> Project {
    let (project, mut manifest) = (Project::new(), serde_json::from_str(PRESENCE).unwrap());
    edit(&mut manifest);
    project.write("old.json", PRESENCE).write("new.json", format!("{manifest:#}"));
    project
}

fn list<'a>(manifest: &'a mut Value, name: &str) -> &'a mut Vec<Value> {
    manifest["runtime_lookups"][0][name].as_array_mut().unwrap()
}

fn field(name: &str) -> Value {
    json!({"name": name, "type": "string", "required": true})
}

#[test]
fn each_change_has_its_class() {
    type Case = (fn(&mut Value), i32, &'static [&'static str]);
    let cases: [Case; 19] = [
        (
            |m| {
                m["runtime_lookups"]
                    .as_array_mut()
                    .unwrap()
                    .push(json!({"name": "rank", "result_fields": [field("x")]}))
            },
            0,
            &["lookup_added@rank"],
        ),
        (|m| list(m, "params").reverse(), 0, &["reordered@presence.params"]),
        (
            |m| list(m, "result_fields").insert(0, field("zone")),
            0,
            &["result_added@presence.result_fields.zone"],
        ),
        (
            |m| list(m, "result_fields").push(field("timeZone")),
            0,
            &[
                "result_added@presence.result_fields.timeZone",
                "key_not_snake_case@presence.timeZone",
            ],
        ),
        (
            |m| list(m, "result_fields")[1]["required"] = json!(true),
            0,
            &["result_now_required@presence.result_fields.last_site"],
        ),
        (|m| list(m, "params")[0]["description"] = json!("who"), 0, &["reordered@players"]),
        (|m| m["actions"] = json!([]), 0, &["outside_lookups@actions"]),
        (|m| list(m, "params").push(field("zone")), 1, &["param_added@presence.params.zone"]),
        (
            |m| list(m, "params")[1] = field("tenant"),
            1,
            &["param_added@presence.params.tenant", "param_removed@presence.params.tenant_id"],
        ),
        (|m| _ = list(m, "params").pop(), 1, &["param_removed@presence.params.tenant_id"]),
        (|m| m["runtime_lookups"] = json!(null), 1, &["lookup_removed@presence"]),
        (
            |m| _ = list(m, "result_fields").remove(0),
            1,
            &["required_result_removed@presence.result_fields.is_active"],
        ),
        (
            |m| _ = list(m, "result_fields").pop(),
            1,
            &["optional_result_removed@presence.result_fields.last_site"],
        ),
        (
            |m| list(m, "result_fields")[0]["required"] = json!(false),
            1,
            &["result_now_optional@presence.result_fields.is_active"],
        ),
        (
            |m| list(m, "result_fields")[1]["type"] = json!("int"),
            1,
            &["type_changed@presence.result_fields.last_site"],
        ),
        (
            |m| list(m, "params")[0]["type"] = json!("int"),
            1,
            &["type_changed@presence.params.player_id"],
        ),
        (
            |m| list(m, "params")[0]["required"] = json!(false),
            1,
            &["declaration_invalid@presence.params.player_id/optional_param"],
        ),
        (
            |m| list(m, "params")[0]["enum"] = json!(["a"]),
            1,
            &["change_unjudged@presence.params.player_id/enum"],
        ),
        (|m| m["service"] = json!("people"), 1, &["service_removed@players"]),
    ];
    for (edit, code, expected) in cases {
        let report = changed(edit).finds(DIFF, code, expected);
        let (version, release) = if code == 0 { ("v1", "minor") } else { ("v2", "major") };
        assert_eq!(
            [&report["schema_version"], &report["release"], &report["reregisters"]],
            [&json!(version), &json!(release), &json!(true)]
        );
    }
}

#[test]
fn another_spelling_is_no_change() {
    let project = changed(|m| list(m, "result_fields")[1]["required"] = json!(false));
    project.write(
        "old.json",
        PRESENCE.replace("runtime_lookups", "RuntimeLookups").replace("\"name\"", "\"Name\""),
    );
    assert_eq!(
        project.finds(DIFF, 0, &[])["summary"],
        "unchanged: keep v1; no release is needed; the service does not re-register"
    );
    project
        .write("old.json", "{}")
        .cannot(DIFF, "new.json is a lookup manifest and old.json is not");
}

#[test]
fn a_break_is_acknowledged_finding_by_finding() {
    let project = changed(|m| list(m, "params").clear());
    let [player, tenant] =
        ["param_removed@presence.params.player_id", "param_removed@presence.params.tenant_id"];
    let report = project.finds(&format!("{DIFF} --acknowledge {player}"), 1, &[player, tenant]);
    assert_eq!(
        [
            &findings(&report)[0]["id"],
            &findings(&report)[0]["line"],
            &findings(&report)[1]["acknowledged"]
        ],
        [&json!(tenant), &json!(3), &json!(true)]
    );

    project.write(
        "intended.txt",
        format!("# no flow binds it\r\n{tenant} \r\n\r\nlookup_removed@old\r\n"),
    );
    let report = project.finds(
        &format!("{DIFF} --acknowledge {player} --acknowledge-file intended.txt"),
        0,
        &[player, tenant, "acknowledgement_unused"],
    );
    assert_eq!(report["verdict"], "breaking");
}

#[test]
fn flows_are_named_by_what_would_happen_to_them() {
    let effects = |edit: fn(&mut Value)| {
        let project = changed(edit);
        project.write("flows/plain.yaml", LOGIN).write(
            "flows/site.yaml",
            LOGIN.replace("field: greeting", "field: presence_last_site"),
        );
        project
            .write("flows/zone.yaml", LOGIN.replace("tenant_id: string", "presence_zone: string"));
        project.write("flows/other.yaml", LOGIN.replace("service: players", "service: other"));
        let (_, report) = project.report(&format!("{DIFF} --flows flows"));
        crate::ids(&report)
            .into_iter()
            .filter(|id| id.starts_with("flow_"))
            .map(|id| id.replace("flows/", "").replace(".yaml", ""))
            .collect::<Vec<_>>()
    };
    let all = |code| ["plain", "site", "zone"].map(|flow| format!("{code}@{flow}:check"));
    let fatal: [fn(&mut Value); 5] = [
        |m| list(m, "params").push(field("zone")),
        |m| list(m, "result_fields")[1]["type"] = json!("int"),
        |m| list(m, "result_fields")[0]["required"] = json!(false),
        |m| m["runtime_lookups"] = json!([]),
        |m| m["service"] = json!("people"),
    ];
    for edit in fatal {
        assert_eq!(effects(edit), all("flow_would_fail"));
    }
    assert_eq!(effects(|m| _ = list(m, "params").pop()), all("flow_unreleasable"));
    assert_eq!(effects(|m| _ = list(m, "result_fields").pop()), ["flow_would_fail@site:notify"]);
    assert_eq!(
        effects(|m| list(m, "result_fields").push(field("zone"))),
        ["flow_collision@zone:check"]
    );
    assert_eq!(effects(|m| list(m, "params").reverse()), [""; 0]);
}

#[test]
fn a_finding_points_at_its_field() {
    let project = Project::new();
    project.write("old.json", PRESENCE);
    for (from, to, id, line) in [
        ("bool", "int", "type_changed@presence.result_fields.is_active", 22),
        ("bool", "list", "declaration_invalid@presence.result_fields.is_active/", 22),
        ("\"bool\"", "\"bool\", \"unit\": 1", "change_unjudged@", 22),
        ("last_site", "lastSite", "key_not_snake_case@", 27),
        ("tenant_id", "tenant", "param_added@", 15),
        // The field is gone, so its lookup is the nearest thing.
        ("tenant_id", "tenant", "param_removed@", 7),
    ] {
        let (_, report) = project.write("new.json", PRESENCE.replace(from, to)).report(DIFF);
        let has_id = |finding: &&Value| finding["id"].as_str().unwrap().starts_with(id);
        assert_eq!(findings(&report).iter().find(has_id).expect(id)["line"], line, "{id}");
    }
}
