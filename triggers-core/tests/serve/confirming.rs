//! Only the server's word counts a reply as delivered.

use std::collections::BTreeSet;

use futures_util::StreamExt;
use futures_util::future::{join_all, ready};
use metrics_exporter_prometheus::PrometheusBuilder;
use testkit::{Log, Relay, Server, eventually};
use triggers_core::client::Limits;
use triggers_core::nats::{self, ConnectOptions, subject};
use triggers_core::service::{Running, ServeError};
use triggers_core::{Client, Service};

use crate::gate::Gate;
use crate::{as_user, call, found, service, start_call};

async fn unanswered(running: Running) -> usize {
    match running.shutdown().await {
        Ok(()) => 0,
        Err(ServeError::Unfinished { unanswered }) => unanswered,
        Err(error) => panic!("{error}"),
    }
}

/// Serves through a link that stalls with 50 replies on their way.
async fn stall_with_replies(service: &Service, gate: &Gate, server: &Server) -> (Running, Relay) {
    let recorder = PrometheusBuilder::new().build_recorder();
    let _installed = metrics::set_default_local_recorder(&recorder);
    let (relay, client) = (Relay::to(server), server.client().await);
    let running = service.serve(relay.url()).await.unwrap();
    for _ in 0..50 {
        let body = r#"{"params":{"n":1}}"#.into();
        client.publish_with_reply(subject("test", "hold"), "replies", body).await.unwrap();
    }
    gate.started.reaches(50).await;
    relay.stall();
    gate.open();
    let are_made = async || recorder.handle().render().contains(r#"result="found"} 50"#);
    eventually("the replies are made", are_made).await;
    (running, relay)
}

#[tokio::test]
async fn replies_that_a_silent_server_never_confirms_are_counted() {
    let (server, gate) = (Server::start(), Gate::new());
    let service = gate.service().build().unwrap();
    let (running, _relay) = stall_with_replies(&service, &gate, &server).await;
    assert_eq!(unanswered(running).await, 50);
}

#[tokio::test]
async fn replies_that_were_lost_with_a_connection_are_counted_after_a_reconnect() {
    let (server, gate) = (Server::start(), Gate::new());
    let service = gate.service().build().unwrap();
    let client = server.client().await;
    let replies = client.subscribe("replies").await.unwrap();
    assert_eq!(call(&client, "echo", 1).await, None);
    let (running, relay) = stall_with_replies(&service, &gate, &server).await;
    relay.cut();
    running.readiness().not_ready().await;
    relay.restore();
    assert!(running.readiness().ready().await);
    assert_eq!(call(&client, "echo", 1).await, found(1));
    let lost = unanswered(running).await;

    // Any reply that had not left yet has gone by the new connection.
    client.publish("replies", "".into()).await.unwrap();
    let delivered = replies.take_while(|reply| ready(!reply.payload.is_empty())).count().await;
    assert_eq!(lost + delivered, 50);
}

#[tokio::test]
async fn replies_that_a_stalled_link_delivers_in_the_end_are_not() {
    let (server, gate) = (Server::start(), Gate::new());
    let service = gate.service().build().unwrap();
    let (running, relay) = stall_with_replies(&service, &gate, &server).await;
    relay.restore();
    assert_eq!(unanswered(running).await, 0);
}

#[tokio::test]
async fn replies_are_confirmed_as_they_go_so_a_later_loss_leaves_none_in_doubt() {
    let mut server = Server::with_config("trace: true");
    let running = service().0.serve(server.url()).await.unwrap();
    let client = server.client().await;
    assert_eq!(call(&client, "echo", 1).await, found(1));
    // The server answers in order, so the second reply shows that the confirmation has come.
    eventually("it is confirmed", async || server.log().matches("Invalid Subject").count() > 1)
        .await;
    assert_eq!(call(&client, "echo", 2).await, found(2));
    server.kill();
    assert!(unanswered(running).await <= 1);
}

#[tokio::test]
async fn a_reply_that_is_made_after_its_connection_is_lost_goes_by_the_next() {
    let (server, gate) = (Server::start(), Gate::new());
    let (relay, client) = (Relay::to(&server), server.client().await);
    let running = gate.service().build().unwrap().serve(relay.url()).await.unwrap();
    let reply = start_call(&client, "hold", 7);
    gate.started.reaches(1).await;
    relay.stall();
    relay.cut();
    running.readiness().not_ready().await;
    gate.open();
    relay.restore();
    assert_eq!(reply.await.unwrap(), found(7));
    assert_eq!(unanswered(running).await, 0);
}

#[tokio::test]
async fn a_shutdown_during_a_move_from_a_silent_server_counts_its_replies() {
    let [old, _new] = Server::cluster("trace: true").await;
    let (gate, (options, mut events)) = (Gate::new(), crate::with_events(ConnectOptions::new()));
    let service = gate.service().build().unwrap();
    let (relay, client) = (Relay::to(&old), old.client().await);
    let running = service.serve_with(relay.url(), options).await.unwrap();
    let _lost = start_call(&client, "hold", 1);
    gate.started.reaches(1).await;
    old.enter_lame_duck_mode();
    while events.recv().await != Some(nats::Event::LameDuckMode) {}
    relay.stall();
    gate.open();
    while events.recv().await != Some(nats::Event::Connected) {}
    assert_eq!(unanswered(running).await, 1);
}

fn users(may_publish: &str) -> String {
    let rights = format!(r#"publish: "{may_publish}""#);
    format!(
        "authorization {{ users = [{{ user: caller, password: p }}
            {{ user: service, password: p, permissions: {{ {rights} }} }}] }}"
    )
}

#[tokio::test]
async fn a_service_that_may_not_reply_is_not_ready_and_says_so() {
    // The larger number is more errors than async-nats keeps.
    for requests in [3, 1000] {
        let recorder = PrometheusBuilder::new().build_recorder();
        let _installed = metrics::set_default_local_recorder(&recorder);
        let (server, (log, _capturing)) = (Server::with_config(&users("nothing")), Log::capture());
        let (service, started) = service();
        let running = service.serve(as_user(&server, "service:p")).await.unwrap();
        let client = nats::connect(as_user(&server, "caller:p"), ConnectOptions::new()).await;
        let client = client.unwrap();
        let _denied = Vec::from_iter((0..requests).map(|_| start_call(&client, "echo", 1)));
        started.reaches(requests).await;
        running.readiness().not_ready().await;

        let counted = format!(r#"replies_unconfirmed_total{{service="test"}} {requests}"#);
        eventually("they are counted", async || recorder.handle().render().contains(&counted))
            .await;
        eventually("the log has the fix", async || log.text().contains("`allow_responses`")).await;
        server.reload(&users("_INBOX.>"));
        eventually("the server has reloaded", async || server.log().contains("Reloaded server"))
            .await;
        assert_eq!(call(&client, "echo", 1).await, found(1));
        assert!(running.readiness().ready().await);
        assert_eq!(unanswered(running).await, requests);
    }
}

#[tokio::test]
async fn one_callers_odd_reply_subject_does_not_make_a_busy_service_unready() {
    let (server, (log, _capturing)) = (Server::with_config(&users("_INBOX.>")), Log::capture());
    let gate = Gate::new();
    let service = gate.service().build().unwrap();
    let running = service.serve(as_user(&server, "service:p")).await.unwrap();
    let client = nats::connect(as_user(&server, "caller:p"), ConnectOptions::new()).await.unwrap();
    let before = Vec::from_iter((0..10).map(|_| start_call(&client, "hold", 1)));
    gate.started.reaches(10).await;
    let body = r#"{"params":{"n":1}}"#.into();
    client.publish_with_reply(subject("test", "hold"), "odd", body).await.unwrap();
    let after = Vec::from_iter((0..10).map(|_| start_call(&client, "hold", 1)));
    gate.started.reaches(21).await;
    gate.open();
    join_all(before.into_iter().chain(after)).await;
    eventually("the denial is settled", async || log.text().contains("denied them")).await;
    assert!(running.is_ready());
    assert_eq!(unanswered(running).await, 1);
}

#[tokio::test]
async fn the_manuals_rights_cause_no_violation_and_round_trips_use_two_subjects() {
    let server = Server::with_config(
        r#"trace: true
        authorization { users = [
            { user: service, password: p, permissions: {
                subscribe: "triggers.v2.service.test.lookup.>", allow_responses: true } }
            { user: caller, password: p, permissions: {
                subscribe: "_INBOX.>", publish: "triggers.v2.service.test.lookup.*" } }
        ] }"#,
    );
    let running = service().0.serve(as_user(&server, "service:p")).await.unwrap();
    for _ in 0..5 {
        let url = as_user(&server, "caller:p");
        Client::connect(url, ConnectOptions::new(), Limits::default()).await.unwrap();
    }
    running.shutdown().await.unwrap();

    // The server keeps a node for each token of a subject that it refuses.
    let log = server.log();
    let subjects = log.split_whitespace().filter(|word| word.contains("(round-trip)"));
    assert_eq!(BTreeSet::from_iter(subjects).len(), 2, "{log}");
    assert!(!log.contains("Violation"), "{log}");
}
