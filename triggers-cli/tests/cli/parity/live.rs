//! `parity live` over the three SDKs, and over responders that change a conforming one's replies.

use async_nats::HeaderMap;
use futures_util::StreamExt;
use serde_json::{Value, json};
use testkit::{Peer, Process, Server};
use triggers_core::nats::{queue_group, subject};

use super::{failed_by, found_in};
use crate::{Project, findings};

/// A case's cell for one service.
fn cell<'a>(report: &'a Value, case: &str, service: &str) -> &'a str {
    let row = report["cases"].as_array().unwrap().iter().find(|row| row["case"] == case);
    row.expect(case)["results"][service].as_str().expect(service)
}

#[test]
fn the_three_sdks_conform_and_the_asymmetry_is_only_shown() {
    let server = Server::start();
    // Go has two replicas, and each keeps its own count of runs.
    let _services = [Peer::Rust, Peer::Go, Peer::Go, Peer::Python]
        .map(|peer| Process::serving(&mut peer.command("conformance"), &server.url()));
    let project = Project::new().with("NATS_URL", server.url());
    let services = ["conformance_rust", "conformance_go", "conformance_python"];
    let report = project.finds(&format!("parity live {}", services.join(" ")), 0, &[]);
    let cells = |case: &str| services.map(|service| cell(&report, case, service));

    // The declaration suite, earlier on that page, has cases of the same names.
    let page = include_str!("../../../../docs/parity.md");
    let (_, manual) = page.split_once("## Check replies").unwrap();
    for row in report["cases"].as_array().unwrap() {
        let case = row["case"].as_str().unwrap();
        let line = manual.lines().find(|line| line.contains(&format!("`{case}`"))).expect(case);
        if row["settled"] == true {
            assert_eq!(cells(case), ["pass"; 3], "{case}");
            assert!(line.contains(row["section"].as_str().unwrap()), "{case}: {line}");
        }
    }
    assert_eq!(cells("number_for_string"), ["refused", "refused", "accepted"]);
    assert_eq!(cells("int_largest"), ["accepted"; 3]);
    assert_eq!(cells("error_to_our_caller"), ["an error"; 3]);
    project.finds("parity live nobody", 1, &["conformance_no_responder"]);
    project.cannot("parity live players.lookup.presence", "is not allowed");
}

/// Changes a conforming reply, given the request's params.
type Change = fn(&Value, Value) -> Value;

/// Serves the six lookups of 0.2.0, by passing each request to the Rust example.
async fn serve_changed(server: &Server, service: &'static str, change: Change) {
    let client = server.client().await;
    for lookup in ["absent", "echo", "error", "numbers", "optional", "sleep"] {
        let lookup = format!("conformance_{lookup}");
        let group = match service {
            "wrong_group" => "mine".to_owned(),
            _ => queue_group(service, &lookup),
        };
        let mut requests = client.queue_subscribe(subject(service, &lookup), group).await.unwrap();
        let client = client.clone();
        tokio::spawn(async move {
            while let Some(request) = requests.next().await {
                let body = String::from_utf8_lossy(&request.payload);
                let reply =
                    testkit::request(&client, "conformance_rust", &lookup, &body).await.unwrap();
                let mut headers = HeaderMap::new();
                if service == "error_in_a_header" && reply["error"].is_string() {
                    headers.insert("Nats-Service-Error", "x");
                }
                let sent: Value = serde_json::from_str(&body).unwrap_or_default();
                let mut reply = change(&sent["params"], reply).to_string();
                if service == "repeats_found" {
                    reply = reply.replace(r#""found":false"#, r#""found":true,"found":false"#);
                }
                client
                    .publish_with_headers(request.reply.unwrap(), headers, reply.into())
                    .await
                    .unwrap();
            }
        });
    }
    client.request("round.trip", "".into()).await.unwrap_err();
}

/// Runs the suite on all of the services at once.
async fn report_on(services: impl IntoIterator<Item = (&'static str, Change)>) -> (i32, Value) {
    let server = Server::start();
    let _conforming = Process::serving(&mut Peer::Rust.command("conformance"), &server.url());
    let mut arguments = format!("parity live --nats {}", server.url());
    for (service, change) in services {
        serve_changed(&server, service, change).await;
        arguments += &format!(" {service}");
    }
    tokio::task::spawn_blocking(move || Project::new().report(&arguments)).await.unwrap()
}

fn unchanged(_: &Value, reply: Value) -> Value {
    reply
}

fn replaced(reply: Value, is_replaced: bool, other: Value) -> Value {
    if is_replaced { other } else { reply }
}

fn error_as(reply: Value, spelling: Value) -> Value {
    if reply["error"].is_string() { spelling } else { reply }
}

fn with(mut reply: Value, key: &str, value: Value) -> Value {
    reply[key] = value;
    reply
}

/// Replaces each field's value, or drops the field.
fn with_fields(mut reply: Value, change: fn(Value) -> Option<Value>) -> Value {
    if let Some(Value::Object(fields)) = reply.get_mut("fields") {
        let changed = |(name, value)| Some((name, change(value)?));
        *fields = std::mem::take(fields).into_iter().filter_map(changed).collect();
    }
    reply
}

#[tokio::test]
async fn what_the_contract_leaves_open_fails_no_service() {
    let services: [(&str, Change); 7] = [
        ("six_lookups", unchanged),
        ("own_key", |_, reply| error_as(reply, json!({"found": false, "error_message": "x"}))),
        ("found_and_error", |_, reply| error_as(reply, json!({"found": false, "error": "x"}))),
        ("no_object", |_, reply| error_as(reply, json!("x"))),
        ("error_in_a_header", |_, reply| error_as(reply, json!({"found": false}))),
        ("status", |_, reply| {
            error_as(with(reply, "status", json!("ok")), json!({"found": false, "status": "error"}))
        }),
        ("empty_error", |_, reply| {
            let is_error = reply["error"].is_string();
            if is_error { reply } else { with(reply, "error", json!("")) }
        }),
    ];
    let (code, report) = report_on(services).await;
    assert_eq!(code, 0, "{:#}", report["findings"]);

    for (service, spelling, to_our_caller, is_misread) in [
        ("own_key", r#""error_message":"..""#, "an absence", true),
        ("found_and_error", r#""error":"..""#, "an error", false),
        ("no_object", "no JSON object", "malformed", false),
        ("error_in_a_header", "header Nats-Service-Error", "an absence", true),
        ("status", r#""status":"..""#, "an absence", true),
        ("empty_error", r#""error":"..""#, "an error", true),
    ] {
        assert!(cell(&report, "error_spelling", service).contains(spelling), "{service}");
        assert_eq!(cell(&report, "error_to_our_caller", service), to_our_caller, "{service}");
        let is_warned = found_in(&report, service).contains(&"caller_misreads".to_owned());
        assert_eq!(is_warned, is_misread, "{service}");
    }

    for (case, lookup) in [
        ("wire_names", "renamed"),
        ("skipped_param", "skipped"),
        ("skipped_result", "skipped"),
        ("sent_as_declared", "declared"),
        ("no_retry", "fails_once"),
        ("no_retry_at_the_bound", "fails_once"),
    ] {
        assert_eq!(cell(&report, case, "six_lookups"), "not run");
        let finding = findings(&report).iter().find(|finding| finding["case"] == case).unwrap();
        let help = finding["help"][0].as_str().unwrap();
        assert!(help.starts_with(&format!("add conformance_{lookup}, which ")), "{help}");
    }
}

#[tokio::test]
async fn each_broken_responder_fails_its_own_cases() {
    let faults: [(&str, Change, &[&str]); 11] = [
        (
            "answer_and_error",
            |params, reply| {
                replaced(reply, params["i"] == "many", json!({"found": true, "error": "no"}))
            },
            &["words_for_int"],
        ),
        ("repeats_found", unchanged, &["absence"]),
        ("wrong_group", unchanged, &["queue_group"]),
        (
            "omits_found",
            |_, reply| if reply["found"] == false { json!({}) } else { reply },
            &["absence"],
        ),
        (
            "absence_with_fields",
            |_, reply| {
                if reply["found"] == false {
                    with(reply, "fields", json!({"never": false}))
                } else {
                    reply
                }
            },
            &["absence"],
        ),
        (
            "drops_zeros",
            |_, reply| with_fields(reply, |value| (value != 0 && value != "").then_some(value)),
            &[
                "string_empty",
                "int_zero",
                "double_declared_int",
                "int_declared_double",
                "optional_zero",
            ],
        ),
        (
            "sends_null",
            |params, reply| {
                let with_null = json!({"found": true, "fields": {"present": false, "s": null}});
                replaced(reply, params["present"] == false, with_null)
            },
            &["optional_unset"],
        ),
        (
            "rounds_ints",
            |_, reply| with_fields(reply, |value| Some(value.as_f64().map_or(value, Value::from))),
            &["int_large"],
        ),
        (
            "error_as_absence",
            |params, reply| replaced(reply, *params == json!({}), json!({"found": false})),
            &["handler_error"],
        ),
        (
            "error_as_absence_with_an_id",
            |params, reply| {
                let reply = replaced(reply, *params == json!({}), json!({"found": false}));
                with(reply, "id", json!(format!("{:?}", std::time::Instant::now())))
            },
            &["handler_error"],
        ),
        (
            "defaults_params",
            |params, reply| {
                let is_missing = params["b"] == true && params.get("s").is_none();
                replaced(reply, is_missing, json!({"found": true, "fields": {"s": ""}}))
            },
            &["missing_param"],
        ),
    ];
    let (code, report) = report_on(faults.map(|(service, change, _)| (service, change))).await;
    assert_eq!(code, 1);
    for (service, _, cases) in faults {
        assert_eq!(failed_by(&report, service), cases, "{service}");
    }
}
