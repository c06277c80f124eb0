//! Calls through a real server: to each SDK, and to nobody.

use futures_util::{FutureExt, StreamExt, stream};
use serde_json::json;
use testkit::{Peer, Process, Server, stdout};
use triggers_core::Manifest;
use triggers_core::engine::{Degraded, Engine, Limits, Outcome};
use triggers_core::nats::ConnectOptions;

use crate::{Fixture, connect, node, run, silent_responder};

const NO_RESPONDER: Outcome = Outcome::Degraded(Degraded::NoResponder);
const NEVER_TRIP: (&str, &str) = ("BREAKER_TRIP", "1000000");

#[tokio::test]
async fn every_sdk_answers_a_node_alike() {
    let server = Server::start();
    let engine = connect(&server, &[]).await;
    for peer in Peer::ALL {
        let manifest: Manifest =
            serde_json::from_str(&stdout(peer.command("conformance").arg("--manifest"))).unwrap();
        let _serving = Process::serving(&mut peer.command("conformance"), &server.url());
        let call = async |lookup, fields| {
            run(
                &engine,
                &node(&engine, &manifest.service, "r", manifest.lookup(lookup).unwrap()),
                fields,
            )
            .await
        };

        let (s, i, d) = ("é\"<😀", i64::MAX, 0.1 + 0.2);
        let merged =
            json!({"s": s, "i": i, "d": d, "b": false, "r_s": s, "r_i": i, "r_d": d, "r_b": false});
        assert_eq!(
            call("conformance_echo", json!({"s": s, "i": i, "d": d, "b": false})).await,
            (Outcome::Found, merged),
            "{peer:?}"
        );
        assert_eq!(
            call("conformance_optional", json!({"present": false})).await.1,
            json!({"present": false, "r_present": false}),
            "{peer:?}"
        );
        assert_eq!(call("conformance_absent", json!({})).await.0, Outcome::NotFound, "{peer:?}");
        assert_eq!(call("conformance_error", json!({})).await.0.label(), "error", "{peer:?}");
    }
}

#[tokio::test]
async fn no_responder_counts_towards_the_breaker() {
    let server = Server::start();
    let engine = connect(&server, &[]).await;
    let node = Fixture::new(&[]).node_in(&engine, "nobody", "n");
    for expected in [NO_RESPONDER; 5].into_iter().chain([Outcome::Degraded(Degraded::BreakerOpen)])
    {
        assert_eq!(run(&engine, &node, json!({"what": "", "ms": 0})).await.0, expected);
    }
    assert_eq!(engine.pending(), 0);
}

#[tokio::test]
async fn a_request_larger_than_the_server_takes_is_the_records_fault() {
    let server = Server::with_config("max_payload: 1000");
    let engine = connect(&server, &[]).await;
    let node = Fixture::new(&[]).node_in(&engine, "large", "n");
    let why = "the request is 1029 bytes, and the server takes 1000".to_owned();
    assert_eq!(
        run(&engine, &node, json!({"what": "x".repeat(1000), "ms": 0})).await.0,
        Outcome::InvalidParams(why)
    );
}

#[tokio::test]
async fn a_denied_inbox_fails_at_start_up() {
    let server = Server::with_config(
        r#"authorization {
            users = [{user: u, password: p, permissions: {subscribe: {deny: ">"}}}]
        }"#,
    );
    let options = ConnectOptions::with_user_and_password("u".into(), "p".into());
    let error = Engine::connect(server.url(), options, Limits::default()).await.unwrap_err();
    assert!(error.to_string().contains("refused a subscription"), "{error}");
}

/// The `call` benchmark shows the memory.
#[tokio::test]
async fn a_hundred_thousand_timed_out_or_cancelled_calls_leave_nothing_pending() {
    let server = Server::start();
    let _never_read = silent_responder(&server, "silent").await;
    let engine = connect(&server, &[("TIMEOUT_MS", "20"), NEVER_TRIP]).await;
    let node = Fixture::new(&[]).node_in(&engine, "silent", "n");

    let call = async |n: u32| {
        let mut call = Box::pin(run(&engine, &node, json!({"what": "", "ms": 0})));
        assert!((&mut call).now_or_never().is_none() && engine.pending() > 0);
        if n.is_multiple_of(2) {
            assert_eq!(call.await.0, Outcome::Degraded(Degraded::Timeout));
        }
    };
    stream::iter(0..100_000).for_each_concurrent(1000, call).await;
    assert_eq!(engine.pending(), 0);
}
