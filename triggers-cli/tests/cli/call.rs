//! `triggers call`, against a real server and service.

use serde_json::json;
use testkit::{Peer, Process, Server, stdout};

use crate::{Output, Project, TRIGGERS};

const CALL: &str = "call --manifest m.json conformance_rust";

fn serving(timeout_ms: u32) -> (Project, Process, Server) {
    let server = Server::start();
    let project = Project::new()
        .with("NATS_URL", server.url())
        .with("TRIGGERS_LOOKUP_TIMEOUT_MS", timeout_ms);
    project.write("m.json", stdout(Peer::Rust.command("conformance").arg("--manifest")));
    (project, Process::serving(&mut Peer::Rust.command("conformance"), &server.url()), server)
}

#[test]
fn values_are_typed_by_the_manifest() {
    let (project, _service, _server) = serving(1000);
    let report = project.finds(
        &format!("{CALL} conformance_echo s=007 i=-007 d=1e3 b=True --lookup-ref got"),
        0,
        &[],
    );
    assert_eq!(
        report["fields"],
        json!({"got_s": "007", "got_i": -7, "got_d": 1000.0, "got_b": true})
    );
    assert_eq!(
        (&report["port"], &report["event"], &report["timeout_ms"]),
        (&json!("ok"), &json!({"status": "ok"}), &json!(600))
    );
    assert!(report["latency_ms"].as_f64().unwrap() > 0.0);
    let report = project.finds(&format!("{CALL} conformance_echo s=a=b i=0 d=0 b=false"), 0, &[]);
    assert_eq!(report["fields"]["conformance_echo_s"], "a=b");
}

#[test]
fn a_failed_port_exits_1_with_its_reason() {
    let (project, service, _server) = serving(1000);
    project.finds(&format!("{CALL} conformance_absent"), 1, &["not_found"]);
    project.finds(&format!("{CALL} conformance_error"), 1, &["error_reply"]);
    let project = project.with("TRIGGERS_LOOKUP_TIMEOUT_MS", 20);
    let report = project.finds(&format!("{CALL} conformance_sleep ms=500"), 1, &["lookup_timeout"]);
    assert_eq!(
        (&report["port"], &report["event"]),
        (&json!("failed"), &json!({"status": "ok", "degraded": "lookup_timeout"}))
    );
    service.stop_with("TERM");
    project.with("TRIGGERS_LOOKUP_TIMEOUT_MS", 1000).finds(
        &format!("{CALL} conformance_absent"),
        1,
        &["lookup_no_responder"],
    );
}

#[test]
fn a_mistake_exits_2_and_leads_to_its_fix() {
    let (project, _service, mut server) = serving(1000);
    project
        .cannot("call --manifest m.json conformance_rsut x", r#"did you mean "conformance_rust"?"#);
    project.cannot(&format!("{CALL} conformance_slep"), r#"did you mean "conformance_sleep"?"#);
    for (params, words) in [
        ("sm=1", r#"did you mean "ms"?"#),
        ("ms", "NAME=VALUE"),
        ("ms=1.5", "is not a whole number"),
        ("ms=1 ms=2", "given twice"),
        ("--repeat=2", "add ms=<int>"),
    ] {
        project.cannot(&format!("{CALL} conformance_sleep {params}"), words);
    }
    project
        .cannot(&format!("{CALL} conformance_echo s= i=0 d=NaN b=true"), "is not a finite number");
    project.cannot(
        &format!("{CALL} conformance_absent --creds gone"),
        "cannot read credentials from gone",
    );

    project.write("other.json", project.read("m.json").replace("bool", "int"));
    project.cannot(
        &format!("{CALL} conformance_absent --manifest other.json"),
        "different manifests of service",
    );

    server.kill();
    let output = project.run(&format!(
        "{CALL} conformance_absent --nats {}",
        server.url().replace("//", "//me:hunter2@")
    ));
    assert!(
        output.code == 2
            && output.stderr.contains("cannot connect")
            && !output.stderr.contains("hunter2"),
        "{output:?}"
    );
    project
        .with("TRIGGERS_LOOKUP_TIMEOUT_MS", 5000)
        .cannot(&format!("{CALL} conformance_absent"), "from 20 to 1000");
}

#[test]
fn repeat_times_every_call_even_past_the_timeout() {
    let (project, _service, _server) = serving(20);
    let report = project.finds(
        &format!("{CALL} conformance_sleep ms=40 --repeat 7"),
        1,
        &["lookup_timeout", "lookup_breaker_open"],
    );
    assert_eq!(
        (&report["results"], &report["over_timeout_share"]),
        (&json!({"timeout": 7}), &json!(1.0))
    );
    let [p50, p99] = ["p50_ms", "p99_ms"].map(|key| report[key].as_f64().unwrap());
    assert!(40.0 <= p50 && p50 <= p99);

    let project = project
        .with("TRIGGERS_LOOKUP_TIMEOUT_MS", 1000)
        .with("TRIGGERS_LOOKUP_ATTEMPT_BUDGET_MS", 20);
    project.finds(&format!("{CALL} conformance_sleep ms=40 --repeat 1"), 1, &["lookup_timeout"]);

    let project = project.with("TRIGGERS_LOOKUP_ATTEMPT_BUDGET_MS", 1000);
    let report = project.finds(&format!("{CALL} conformance_sleep ms=0 --repeat 50"), 0, &[]);
    assert_eq!(
        (&report["results"], &report["over_timeout_share"]),
        (&json!({"found": 50}), &json!(0.0))
    );
}

#[test]
fn progress_and_colour_show_only_on_a_terminal() {
    let (project, _service, _server) = serving(1000);
    let (project, arguments) =
        (project.with("TERM", "xterm"), format!("{CALL} conformance_absent --repeat 5"));
    let piped = project.run(&arguments);
    assert!(piped.stderr.is_empty() && !piped.stdout.contains('\x1b'), "{piped:?}");

    let on_a_terminal = "import pty, sys; pty.spawn(sys.argv[1:])";
    let shown = Output::of(
        project.command("python3").args(["-c", on_a_terminal, TRIGGERS]).args(arguments.split(' ')),
    )
    .stdout;
    assert!(shown.contains("1/5") && shown.contains("error[not_found]\x1b[0m"), "{shown:?}");
}

#[test]
fn a_user_with_few_permissions_can_call_and_a_denial_is_named() {
    let server = Server::with_config(
        r#"authorization { users = [
            {user: service, password: p}
            {user: narrow, password: p, permissions: {subscribe: "_INBOX.*.*"}}
            {user: own, password: p, permissions: {subscribe: "mine.>"}}
            {user: mute, password: p, permissions: {publish: {deny: "triggers.>"}}}
        ] }"#,
    );
    let url = |user: &str| server.url().replace("://", &format!("://{user}:p@"));
    let _service = Process::serving(&mut Peer::Rust.command("conformance"), &url("service"));
    let project = Project::new().with("TRIGGERS_LOOKUP_TIMEOUT_MS", 1000);
    project.write("m.json", stdout(Peer::Rust.command("conformance").arg("--manifest")));
    let call = |user| format!("{CALL} conformance_sleep ms=0 --nats {}", url(user));

    project.finds(&call("narrow"), 0, &[]);
    project.cannot(&call("own"), "refused a subscription");
    project.finds(&format!("{} --inbox-prefix mine", call("own")), 0, &[]);
    let output = project.run(&call("mute"));
    assert!(output.code == 1 && output.stdout.contains("Violation for Publish"), "{output:?}");
    project.cannot(&format!("parity live conformance_rust --nats {}", url("mute")), "NATS denied");
    project.cannot(&call("narrow").replace("nats://", "ws://"), "WebSocket");
}

#[test]
fn a_server_that_asks_for_a_client_certificate_is_shown_one() {
    let project = Project::new();
    let certified = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    project.write("cert", certified.cert.pem()).write("key", certified.signing_key.serialize_pem());
    let (cert, key) = (project.path("cert"), project.path("key"));
    let server = Server::with_config(&format!(
        "tls {{ cert_file: {cert:?}, key_file: {key:?}, ca_file: {cert:?}, verify: true }}"
    ));
    project.write("m.json", stdout(Peer::Rust.command("conformance").arg("--manifest")));
    let call = format!("{CALL} conformance_absent --nats {} --tls-ca cert", server.url());
    project.cannot(&call, "cannot connect");
    project.finds(&format!("{call} --tls-cert cert --tls-key key"), 1, &["lookup_no_responder"]);
}
