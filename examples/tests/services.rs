//! Runs the examples as their users do, beside the Go and Python peers.

use std::collections::HashMap;
use std::process::Command;

use futures_util::StreamExt;
use futures_util::future::join_all;
use serde_json::{Value, json};
use testkit::{Peer, Process, Server, example, request, resident_kib, stdout};

#[test]
fn presence_needs_no_server() {
    let manifest = stdout(Command::new(example("presence")).arg("--manifest"));
    assert_eq!(manifest, include_str!("../presence.manifest.json"));

    let output = stdout(&mut Command::new(example("presence")));
    let replies: Vec<_> = output
        .strip_prefix(&manifest)
        .unwrap()
        .lines()
        .filter_map(|line| line.strip_prefix("presence -> "))
        .collect();
    let expected = [
        r#"{"found":true,"fields":{"is_active":true,"last_site":"lobby"}}"#,
        r#"{"found":false}"#,
        concat!(
            r#"{"error":"param `player_id` must be a string of valid Unicode","#,
            r#""code":"invalid_params"}"#
        ),
    ];
    assert_eq!(replies, expected);
}

#[test]
fn presence_stops_cleanly_on_either_signal() {
    let server = Server::start();
    for signal in ["INT", "TERM"] {
        assert!(
            Process::serving(&mut Peer::Rust.command("presence"), &server.url())
                .stop_with(signal)
                .success()
        );
    }
}

#[tokio::test]
async fn rust_go_and_python_share_one_queue_group_and_answer_alike() {
    let server = Server::start();
    let client = server.client().await;
    let mut replicas = Vec::from(
        Peer::ALL.map(|peer| Process::serving(&mut peer.command("presence"), &server.url())),
    );
    let players = [
        ("ada", r#"{"found":true,"fields":{"is_active":true,"last_site":"lobby"}}"#),
        ("bob", r#"{"found":true,"fields":{"is_active":false}}"#),
        ("eve", r#"{"found":false}"#),
    ];

    let mut replies = client.subscribe("replies.*").await.unwrap();
    for n in 0..600 {
        let body =
            json!({"params": {"player_id": players[n % 3].0, "tenant_id": "eu"}}).to_string();
        client
            .publish_with_reply(
                "triggers.v2.service.players.lookup.presence",
                format!("replies.{n}"),
                body.into(),
            )
            .await
            .unwrap();
    }
    let mut seen = HashMap::new();
    while seen.len() < 600 {
        let reply = replies.next().await.unwrap();
        let n: usize = reply.subject["replies.".len()..].parse().unwrap();
        assert_eq!(reply.payload, players[n % 3].1);
        assert!(seen.insert(n, ()).is_none(), "request {n} was answered twice");
    }

    // Once they have all stopped, any second answer has arrived ahead of this marker.
    assert!(replicas.drain(..).all(|replica| replica.stop_with("TERM").success()));
    client.publish("replies.end", "".into()).await.unwrap();
    assert_eq!(replies.next().await.unwrap().subject.as_str(), "replies.end");
}

#[tokio::test]
async fn a_replayed_create_prize_writes_once() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let serve = || {
        Process::serving(
            Command::new(example("spark_bonus")).env("SPARK_BONUS_DB", folder.path().join("db")),
            &server.url(),
        )
    };
    let (client, first_run) = (server.client().await, serve());
    let call = async |lookup, amount| {
        let params = json!({
            "idempotency_key": "k",
            "player_id": "6f1c1d0e-5a0b-4b55-9d53-0c6c3f0a7e11",
            "kind": "cash",
            "amount": amount,
        });
        request(&client, "spark_bonus", lookup, json!({"params": params})).await.unwrap()
    };
    assert_eq!(call("prize_state", 5).await, json!({"found": false}));

    let mut replies = join_all((0..8).map(|_| call("create_prize", 5))).await;
    drop(first_run);
    let _second_run = serve();
    replies.push(call("create_prize", 5).await);

    let id = &replies[0]["fields"]["prize_id"];
    assert!(
        id.is_string() && replies.iter().all(|reply| reply["fields"]["prize_id"] == *id),
        "{replies:?}"
    );
    assert_eq!(replies.iter().filter(|reply| reply["fields"]["replayed"] == false).count(), 1);
    assert_eq!(
        call("create_prize", 6).await,
        json!({"error": "this idempotency key was used for another prize", "code": "error"})
    );
    assert_eq!(
        call("prize_state", 5).await["fields"],
        json!({"prize_id": id, "kind": "cash", "amount": 5})
    );
}

/// The bound is 64 MiB. Without it, these rounds would hold ten times that.
#[tokio::test]
async fn memory_stays_within_the_default_bound_under_tenfold_overload() {
    // On a busy machine, the default would have the server cut off a reader that falls behind.
    let server = Server::with_config("max_pending: 1GB, write_deadline: \"60s\"");
    let (client, service) = (
        server.client().await,
        Process::serving(&mut Peer::Rust.command("conformance"), &server.url()),
    );
    let sleep = async |body: &str| {
        request(&client, "conformance_rust", "conformance_sleep", body).await.unwrap()
    };
    // A lane is held until the reply, where an unknown key is not.
    let heavy = format!(r#"{{"params":{{"ms":900}},"_lane":"{}"}}"#, "x".repeat(512 << 10));

    let (before, mut shed) = (resident_kib(service.id()), 0);
    let mut calls =
        futures_util::stream::iter(0..1280).map(|_| sleep(&heavy)).buffer_unordered(160);
    while let Some(reply) = calls.next().await {
        shed +=
            usize::from(reply["error"].as_str().is_some_and(|text| text.contains("overloaded")));
        assert!(resident_kib(service.id()) < before + 3 * 64 * 1024);
    }
    assert!(shed > 0);
    assert_eq!(sleep(r#"{"params":{"ms":0}}"#).await["found"], Value::Bool(true));
}
