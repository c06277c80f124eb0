//! A client whose connection is lost, stalled or refused.

use std::num::NonZero;
use std::time::Duration;

use futures_util::future::join_all;
use futures_util::{FutureExt, StreamExt};
use testkit::{Relay, Server, eventually};
use tokio::runtime::Handle;
use triggers_core::client::Limits;
use triggers_core::nats::ConnectOptions;
use triggers_core::{CallErrorKind, Client};

use crate::{Fixture, Told, ask, connect_client, silent_responder};

/// Waits until calls are refused at once, and for this reason.
async fn wait_for_outage(client: &Client, reason: &str) {
    eventually(reason, async || match ask(client, "racing", 0).now_or_never() {
        Some(Err(error)) => {
            error.kind() == CallErrorKind::NoResponder && error.message().contains(reason)
        }
        _ => false,
    })
    .await;
}

#[tokio::test]
async fn a_call_without_a_connection_is_never_sent_and_leaves_the_breaker_alone() {
    let (server, fixture) = (Server::start(), Fixture::new(&[]));
    let (relay, _running) =
        (Relay::to(&server), fixture.service.serve(server.url()).await.unwrap());
    let client = connect_client(&relay.url(), &[("BREAKER_COOLDOWN_MS", "1000000")]).await;
    relay.turn_away(true);
    relay.cut();
    wait_for_outage(&client, "no connection").await;
    for _ in 0..100 {
        let error = ask(&client, "refused", 0).now_or_never().unwrap().unwrap_err();
        assert_eq!(error.kind(), CallErrorKind::NoResponder);
    }

    relay.turn_away(false);
    eventually("the client is back", async || ask(&client, "absent", 0).await.is_ok()).await;
    assert_eq!(ask(&client, "found", 0).await, Ok(Some(Told { call: 2, note: None })));
}

#[tokio::test]
async fn a_request_whose_call_has_failed_is_not_sent_after_a_reconnect() {
    let server = Server::start();
    let (relay, mut requests) = (Relay::to(&server), silent_responder(&server, "test").await);
    let vars = [("TIMEOUT_MS", "100"), ("BREAKER_TRIP", "1000000")];
    let client = connect_client(&relay.url(), &vars).await;

    // This is more than the sockets hold, so the rest waits in async-nats or with us.
    relay.stall();
    let large = "x".repeat(100_000);
    for _ in 0..4 {
        for result in join_all((0..40).map(|_| ask(&client, &large, 0))).await {
            assert_eq!(result.unwrap_err().kind(), CallErrorKind::Timeout);
        }
    }
    relay.cut();
    relay.restore();

    let keep_calling =
        eventually("a request has arrived", async || ask(&client, "afterwards", 0).await.is_ok());
    let first = tokio::select! {
        first = requests.next() => first.unwrap(),
        () = keep_calling => unreachable!("nobody answers"),
    };
    assert!(first.payload == r#"{"params":{"what":"afterwards","ms":0}}"#);
}

#[tokio::test]
async fn a_client_that_is_dropped_while_disconnected_stops_dialling() {
    let server = Server::start();
    let relay = Relay::to(&server);
    let client = connect_client(&relay.url(), &[]).await;
    relay.turn_away(true);
    relay.cut();
    eventually("it is dialling", async || relay.dials() > 3).await;
    drop(client);
    let tasks = || Handle::current().metrics().num_alive_tasks();
    eventually("nothing is left that could dial", async || tasks() == 0).await;
}

#[tokio::test]
async fn a_client_that_has_given_up_reconnecting_says_so() {
    let mut server = Server::start();
    let options = ConnectOptions::new().max_reconnects(2);
    let client = Client::connect(server.url(), options, Limits::default()).await.unwrap();
    server.kill();
    wait_for_outage(&client, "`max_reconnects`").await;
}

#[tokio::test]
async fn a_client_whose_inbox_is_revoked_sends_nothing() {
    let users = |deny: &str| {
        let permissions = format!(r#"permissions: {{ subscribe: {{ deny: "{deny}" }} }}"#);
        format!("authorization {{ users = [{{ user: u, password: p, {permissions} }}] }}")
    };
    let server = Server::with_config(&users("nothing"));
    let client = connect_client(&server.url().replace("://", "://u:p@"), &[]).await;
    server.reload(&users("_INBOX.>"));
    wait_for_outage(&client, "revoked the client's inbox").await;
}

#[tokio::test]
async fn two_accounts_of_one_server_do_not_share_a_breaker() {
    let server = Server::with_config(
        "accounts {
            SERVED: { users: [{ user: served, password: p }] }
            EMPTY: { users: [{ user: empty, password: p }] }
        }",
    );
    let login = |user: &str| ConnectOptions::with_user_and_password(user.into(), "p".into());
    let service = Fixture::new(&[]).service;
    let _running = service.serve_with(server.url(), login("served")).await.unwrap();
    let limits = Limits::default().with_timeout(Duration::from_secs(1)).unwrap();
    let call_as = async |user| {
        let limits = limits.with_breaker_trip(NonZero::<u64>::MIN);
        let client = Client::connect(server.url(), login(user), limits).await.unwrap();
        ask(&client, "absent", 0).await.map_err(|error| error.kind())
    };
    assert_eq!(call_as("empty").await, Err(CallErrorKind::NoResponder));
    assert_eq!(call_as("empty").await, Err(CallErrorKind::BreakerOpen));
    assert_eq!(call_as("served").await, Ok(None));
}
