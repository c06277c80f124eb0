//! `triggers parity` over the three SDKs' examples, and over responders that are broken on purpose.

use std::time::Duration;

use futures_util::StreamExt;
use serde_json::{Value, json};
use testkit::{Peer, Process, Server, stdout};
use triggers_core::nats::{queue_group, subject};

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
    let manifest = json!({"service": "s", "runtime_lookups": [lookup]});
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
fn the_three_sdks_conform_and_the_asymmetry_is_only_shown() {
    let server = Server::start();
    let _services =
        Peer::ALL.map(|peer| Process::serving(&mut peer.command("conformance"), &server.url()));
    let project = Project::new().with("NATS_URL", server.url());
    let report =
        project.finds("parity live conformance_rust conformance_go conformance_python", 0, &[]);
    for case in report["cases"].as_array().unwrap() {
        let results = |go, python, rust| {
            json!({
                "conformance_go": go, "conformance_python": python, "conformance_rust": rust,
            })
        };
        match case["case"].as_str().unwrap() {
            "number_for_string" => {
                assert_eq!(case["results"], results("refused", "accepted", "refused"))
            }
            _ if case["settled"] == true => {
                assert_eq!(case["results"], results("pass", "pass", "pass"))
            }
            _ => {}
        }
    }
    project.finds("parity live nobody", 1, &["conformance_no_responder"]);
    project.cannot("parity live players.lookup.presence", "is not allowed");
}

/// Changes a conforming reply, given its request.
type Fault = fn(&Value, &mut Value);

/// Serves as `service` by passing each request to the Rust example, and spoiling the reply.
async fn serve_broken(server: &Server, service: &'static str, fault: Fault) {
    let client = server.client().await;
    for lookup in ["absent", "echo", "error", "numbers", "optional", "sleep"]
        .map(|name| format!("conformance_{name}"))
    {
        let group = if service == "wrong_group" {
            "mine".to_owned()
        } else {
            queue_group(service, &lookup)
        };
        let mut requests = client.queue_subscribe(subject(service, &lookup), group).await.unwrap();
        let client = client.clone();
        tokio::spawn(async move {
            while let Some(request) = requests.next().await {
                let mut reply = testkit::request(
                    &client,
                    "conformance_rust",
                    &lookup,
                    String::from_utf8_lossy(&request.payload),
                )
                .await
                .unwrap();
                let sent = serde_json::from_slice(&request.payload).unwrap_or_default();
                fault(&sent, &mut reply);
                if reply["fields"]["ms"] == 1500 {
                    tokio::time::sleep(Duration::from_millis(500)).await;
                }
                let mut reply = reply.to_string();
                if service == "repeats_found" {
                    reply = reply.replace(r#""found":false"#, r#""found":true,"found":false"#);
                }
                client.publish(request.reply.unwrap(), reply.into()).await.unwrap();
            }
        });
    }
    client.request("round.trip", "".into()).await.unwrap_err();
}

#[tokio::test]
async fn each_broken_responder_fails_its_own_cases() {
    fn edit(reply: &mut Value, change: impl Fn(&str, &mut Value) -> bool) {
        if let Some(fields) = reply.get_mut("fields").and_then(Value::as_object_mut) {
            fields.retain(|name, value| change(name, value));
        }
    }
    fn replace(reply: &mut Value, is_wanted: bool, other: Value) {
        *reply = if is_wanted { other } else { reply.take() };
    }
    let faults: [(&str, Fault, &[&str]); 10] = [
        (
            "found_and_error",
            |sent, reply| {
                replace(reply, sent["params"]["i"] == "many", json!({"found": true, "error": "no"}))
            },
            &["words_for_int"],
        ),
        ("repeats_found", |_, _| {}, &["absence"]),
        ("wrong_group", |_, _| {}, &["queue_group"]),
        (
            "omits_found",
            |_, reply| replace(reply, reply["found"] == false, json!({})),
            &["absence"],
        ),
        (
            "drops_zeros",
            |_, reply| edit(reply, |_, value| *value != 0 && *value != ""),
            &[
                "double_declared_int",
                "int_declared_double",
                "int_zero",
                "optional_zero",
                "string_empty",
            ],
        ),
        (
            "sends_null",
            |sent, reply| {
                replace(
                    reply,
                    sent["params"]["present"] == false,
                    json!({"found": true, "fields": {"present": false, "s": null}}),
                )
            },
            &["optional_unset"],
        ),
        (
            "rounds_ints",
            |_, reply| {
                edit(reply, |_, value| {
                    replace(value, *value == i64::MAX, json!(i64::MAX as f64));
                    true
                })
            },
            &["int_largest"],
        ),
        (
            "error_as_absence",
            |sent, reply| replace(reply, sent["params"] == json!({}), json!({"found": false})),
            &["handler_error"],
        ),
        (
            "defaults_params",
            |sent, reply| {
                replace(
                    reply,
                    sent["params"]["b"] == true && sent["params"].get("s").is_none(),
                    json!({"found": true, "fields": {"s": ""}}),
                )
            },
            &["missing_param"],
        ),
        (
            "unbounded",
            |sent, reply| {
                replace(
                    reply,
                    sent["params"]["ms"] == 1500,
                    json!({"found": true, "fields": {"ms": 1500}}),
                )
            },
            &["past_the_bound"],
        ),
    ];
    let server = Server::start();
    let _conforming = Process::serving(&mut Peer::Rust.command("conformance"), &server.url());
    for (service, fault, _) in faults {
        serve_broken(&server, service, fault).await;
    }
    let arguments = format!(
        "parity live --nats {} {}",
        server.url(),
        faults.map(|(service, ..)| service).join(" ")
    );
    let (code, report) =
        tokio::task::spawn_blocking(move || Project::new().report(&arguments)).await.unwrap();
    assert_eq!(code, 1);
    for (service, _, cases) in faults {
        let failed: Vec<_> = findings(&report)
            .iter()
            .filter(|finding| finding["service"] == service)
            .map(|finding| finding["case"].as_str().unwrap())
            .collect();
        assert_eq!(failed, cases, "{service}");
    }
}
