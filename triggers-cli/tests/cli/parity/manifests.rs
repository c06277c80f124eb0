//! `parity manifests`.

use serde_json::{Value, json};
use testkit::{Peer, Process, Server, stdout};

use crate::{PRESENCE, Project, findings};

#[test]
fn the_three_sdks_declare_the_same_lookups() {
    let project = Project::new();
    for service in ["presence", "conformance"] {
        for peer in Peer::ALL {
            project.write(&format!("{peer:?}"), stdout(peer.command(service).arg("--manifest")));
        }
        project.finds("parity manifests Rust Go Python", 0, &[]);
    }
}

#[test]
fn each_difference_is_shown_side_by_side() {
    let project = Project::new();
    project
        .write("a", PRESENCE)
        .write("b", PRESENCE.replace("bool", "int").replace("last_site", "site"))
        .write("c", PRESENCE.replace("presence", "online"));
    project.finds("parity manifests a b c", 1, &["parity_mismatch"; 5]);
    let table = "
                                  a                b                c
online                            (absent)         (absent)         the lookup
presence                          the lookup       the lookup       (absent)
presence.result_fields.is_active  bool             int              (absent)
presence.result_fields.last_site  optional string  (absent)         (absent)
presence.result_fields.site       (absent)         optional string  (absent)
";
    assert!(project.run("parity manifests a b c").stdout.starts_with(&table[1..]));

    project.write(
        "b",
        PRESENCE
            .replace("player_id", "swap")
            .replace("tenant_id", "player_id")
            .replace("swap", "tenant_id"),
    );
    project.finds("parity manifests a b", 0, &["parity_order"]);
}

#[test]
fn what_the_contract_forbids_fails_even_if_all_agree() {
    let lookup = json!({"name": "l", "params": [{"name": "p", "type": "list"}]});
    let manifest =
        json!({"service": "s", "supports_nodes": ["lookup"], "runtime_lookups": [lookup]});
    let codes = ["empty_result", "not_flat_scalar", "optional_param"];
    Project::new().write("a", &manifest).write("b", &manifest).finds(
        "parity manifests a b",
        1,
        &codes.repeat(2),
    );
}

#[test]
fn keys_that_an_engine_would_not_read_are_drift() {
    let project = Project::new();
    project.write("a", PRESENCE);
    for (key, written) in [
        ("runtime_lookups", "runtimeLookups"),
        ("result_fields", "resultFields"),
        ("required", "Required"),
    ] {
        project.write("b", PRESENCE.replace(key, written));
        project.finds("parity manifests a b", 1, &["key_misspelled"]);
    }
}

#[test]
fn a_name_that_python_would_refuse_is_a_warning() {
    let manifest = PRESENCE.replace("player_id", "playerId");
    let project = Project::new();
    project.write("a", &manifest).write("b", &manifest);
    project.finds("parity manifests a b", 0, &["key_not_snake_case"; 2]);
}

#[test]
fn a_manifest_need_not_name_its_service() {
    let mut unnamed: Value = serde_json::from_str(PRESENCE).unwrap();
    unnamed.as_object_mut().unwrap().remove("service");
    let server = Server::start();
    let _service = Process::serving(&mut Peer::Rust.command("presence"), &server.url());
    let project = Project::new().with("NATS_URL", server.url());
    project.write("named", PRESENCE).write("unnamed", &unnamed).write("flow", crate::LOGIN);

    project.finds("parity manifests named unnamed", 0, &[]);
    project.finds("diff named unnamed --flows flow", 0, &[]);
    project.finds("call players presence player_id=ada tenant_id=eu --manifest unnamed", 0, &[]);
    project.finds("flow check flow --manifest players=unnamed", 0, &[]);
    project.cannot("flow check flow --manifest unnamed", "--manifest SERVICE=unnamed");
    project.cannot("flow check flow --manifest prizes=named", "and not of \"prizes\"");

    project.write("changed", unnamed.to_string().replace("bool", "int"));
    let change = "type_changed@presence.result_fields.is_active";
    project.finds("diff unnamed changed", 1, &[change]);
    project.cannot("diff unnamed changed --flows flow", "--service");
    let (_, report) = project.report("diff unnamed changed --flows flow --service players");
    assert!(crate::ids(&report)[0].starts_with("flow_would_fail@"), "{report:#}");

    project.write("other", r#"{"name": "a package"}"#);
    project.cannot("parity manifests named other", "is not a lookup manifest");
}

#[test]
fn a_manifest_must_support_lookups_and_need_not_say_that_a_field_is_optional() {
    let project = Project::new();
    project.write("a", PRESENCE);
    for (from, to) in [("\"lookup\"", "\"action\""), ("supports_nodes", "nodes")] {
        project.write("b", PRESENCE.replace(from, to));
        project.finds("parity manifests a b", 1, &["lookup_node_unsupported"]);
    }
    project.write("b", PRESENCE.replace("\"last_site\",", "\"last_site\", \"required\": false,"));
    project.finds("parity manifests a b", 0, &["required_false"]);
}

#[test]
fn a_list_under_another_key_is_one_finding_that_names_ours() {
    let project = Project::new();
    for (ours, theirs) in [("result_fields", "result"), ("params", "inputs")] {
        let renamed = PRESENCE.replace(ours, theirs);
        project.write("a", PRESENCE).write("b", &renamed);
        let report = project.finds("parity manifests a b", 1, &["list_key_differs"]);
        let message = findings(&report)[0]["message"].as_str().unwrap();
        assert!(message.contains(&format!("{theirs:?}, where we expect `{ours}`")), "{message}");

        // SDKs that agree on the key break no rule, and their fields are still compared.
        project.finds("parity manifests b b", 0, &["list_key_differs"; 2]);
        project.write("a", renamed.replace("string", "int").replace("last_site", "site"));
        assert_eq!(project.run("parity manifests a b").code, 1);
    }
    project.write("b", PRESENCE.replace("result_fields", "out").replace("params", "in"));
    project.cannot("parity manifests b b", r#"["in", "out"], where we expect the lists `params`"#);
}

#[test]
fn a_finding_points_at_its_field() {
    let project = Project::new();
    project.write("a", PRESENCE);
    for (from, to, code, file, line) in [
        ("bool", "int", "parity_mismatch", "b", 22),
        ("bool", "list", "not_flat_scalar", "b", 22),
        ("tenant_id", "tenantId", "key_not_snake_case", "b", 15),
        ("tenant_id", "player_id", "duplicate_wire_name", "b", 15),
        // Only the first manifest has the field.
        ("tenant_id", "player_id", "parity_mismatch", "a", 15),
    ] {
        let (_, report) =
            project.write("b", PRESENCE.replace(from, to)).report("parity manifests a b");
        let finding = findings(&report).iter().find(|finding| finding["code"] == code).expect(code);
        assert_eq!((&finding["file"], &finding["line"]), (&json!(file), &json!(line)), "{code}");
    }
}

#[test]
fn details_are_compared_only_where_both_sides_have_them() {
    let project = Project::new();
    let write = |name, field: &str, details: Value| {
        let mut manifest: Value = serde_json::from_str(PRESENCE).unwrap();
        manifest["field_details"] = json!({"presence": {"params": {field: details}}});
        project.write(name, manifest);
    };
    project.write("none", PRESENCE);
    write("a", "tenant_id", json!({"values": ["eu", "us"]}));
    write("reordered", "tenant_id", json!({"values": ["us", "eu"]}));
    write("elsewhere", "player_id", json!({"format": "uuid"}));
    project.finds("parity manifests none a reordered elsewhere", 0, &[]);
    write("low", "tenant_id", json!({"values": [1], "variants": {"Low": 1}}));
    write("first", "tenant_id", json!({"values": [1], "variants": {"First": 1}}));
    project.finds("parity manifests low first", 0, &[]);
    write("up", "tenant_id", json!({"values": [1, 2], "variants": {"A": 1, "B": 2}}));
    write("down", "tenant_id", json!({"values": [1, 2], "variants": {"A": 2, "B": 1}}));
    project.finds("parity manifests up down", 1, &["parity_mismatch"; 2]);

    for other in [
        json!({"values": ["eu"]}),
        json!({"values": ["eu", "us"], "catch_all": true}),
        json!({"format": "region"}),
    ] {
        write("b", "tenant_id", other);
        project.finds("parity manifests none a b", 1, &["parity_mismatch"]);
    }
}
