//! A service and a caller move to a new connection when their own will no longer do.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use testkit::{Server, eventually};
use triggers_core::client::Limits;
use triggers_core::nats::{ConnectOptions, Event};
use triggers_core::{Client, Lookup, Service};

use crate::{Counter, Load, Number, as_user, call, echo, found, service, wait, with_events};

const ECHO: Lookup<Number, Number> = Lookup::new("echo");

async fn connect(url: String, options: ConnectOptions) -> Client {
    let limits = Limits::default().with_timeout(Duration::from_secs(1)).unwrap();
    Client::connect(url, options, limits.with_breaker_trip(std::num::NonZero::<u64>::MAX))
        .await
        .unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn no_call_fails_when_one_server_after_another_enters_lame_duck_mode() {
    // A server waits out the grace period, and then cuts off whoever is left.
    let mut servers =
        Server::cluster::<2>("lame_duck_grace_period: 2s\nlame_duck_duration: 30s").await;
    let started = Counter::default();
    let service = Service::builder("moving")
        .lookup_with("echo", started.clone(), echo)
        .lookup_with("wait", started.clone(), wait);
    // Each is given one URL, and has to learn of the other server from it.
    let (options, mut events) = with_events(ConnectOptions::new());
    let running = service.build().unwrap().serve_with(servers[0].url(), options).await.unwrap();
    let client = connect(servers[0].url(), ConnectOptions::new()).await;
    let load = Load::start(16, move |lookup| {
        let client = client.clone();
        async move {
            let reply = client.call::<_, Number>("moving", lookup, &Number { n: 2 }).await;
            reply.map(drop).map_err(|error| error.to_string())
        }
    });

    for old in [0, 1, 0] {
        started.reaches(started.get() + 100).await;
        servers[old].enter_lame_duck_mode();
        eventually("the server has stopped", async || servers[old].has_ended()).await;
        tokio::task::block_in_place(|| servers[old].restart());
        servers[old].reaches(&servers[1 - old]).await;
        servers[1 - old].reaches(&servers[old]).await;
    }
    load.finish(&started).await;
    assert!(running.is_ready());
    running.shutdown().await.unwrap();

    let mut seen = Vec::new();
    while let Some(event) = events.recv().await {
        seen.push(event);
    }
    // A server may say twice that it is about to stop.
    seen.dedup();
    let moves = [Event::LameDuckMode, Event::Connected].into_iter().cycle().take(6);
    assert_eq!(
        seen,
        Vec::from_iter([Event::Connected].into_iter().chain(moves).chain([Event::Closed]))
    );
}

/// With two servers, every second move is back to the one that is listed.
#[tokio::test]
async fn a_move_from_a_discovered_server_can_go_to_another_that_was_discovered() {
    let mut servers =
        Server::cluster::<3>("lame_duck_grace_period: 1s\nlame_duck_duration: 30s").await;
    let (options, mut events) = with_events(ConnectOptions::new().retain_servers_order());
    let running = service().0.serve_with(servers[0].url(), options).await.unwrap();
    for old in [0, 1] {
        servers[old].enter_lame_duck_mode();
        eventually("the server has stopped", async || servers[old].has_ended()).await;
    }
    assert_eq!(call(&servers[2].client().await, "echo", 1).await, found(1));
    running.shutdown().await.unwrap();
    while let Some(event) = events.recv().await {
        assert_ne!(event, Event::Disconnected);
    }
}

#[tokio::test]
async fn a_move_does_not_wait_for_servers_that_are_silent() {
    let (mut old, healthy) = (Server::start(), Server::start());
    // Each takes a connection and says nothing, for longer than this test would wait.
    let silent = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let silent_urls = silent.iter().map(|it| format!("nats://{}", it.local_addr().unwrap()));
    let urls: Vec<_> = [old.url()].into_iter().chain(silent_urls).chain([healthy.url()]).collect();
    let options =
        ConnectOptions::new().retain_servers_order().connection_timeout(Duration::from_secs(600));
    let _running = service().0.serve_with(urls.join(","), options).await.unwrap();
    old.kill();
    let client = connect(healthy.url(), ConnectOptions::new()).await;
    let answers = async || client.call("test", ECHO, &Number { n: 1 }).await.is_ok();
    eventually("it has moved to the healthy server", answers).await;
}

#[tokio::test]
async fn the_pause_after_a_refusal_grows() {
    let server = Server::with_config(&users("nothing"));
    let (options, mut events) = with_events(ConnectOptions::new());
    let _running = service().0.serve_with(as_user(&server, "u:p"), options).await.unwrap();
    let start = Instant::now();
    server.reload(&users("triggers.v2.service.test.lookup.echo"));
    for _first_and_three_more in 0..4 {
        while events.recv().await != Some(Event::Connected) {}
    }
    // A slow machine only makes this longer.
    assert!(start.elapsed() >= Duration::from_millis(500 + 1000 + 2000));
}

fn users(deny: &str) -> String {
    let permissions = format!(r#"permissions: {{ subscribe: {{ deny: "{deny}" }} }}"#);
    format!("authorization {{ users = [{{ user: u, password: p, {permissions} }}] }}")
}

#[tokio::test]
async fn a_permission_that_is_revoked_and_restored_is_taken_up_again() {
    let server = Server::with_config(&users("nothing"));
    let running = service().0.serve(as_user(&server, "u:p")).await.unwrap();
    let client = connect(as_user(&server, "u:p"), ConnectOptions::new()).await;
    let answers =
        async |lookup| client.call::<_, Number>("test", lookup, &Number { n: 1 }).await.is_ok();

    server.reload(&users("triggers.v2.service.test.lookup.echo"));
    running.readiness().not_ready().await;
    assert!(!answers("echo").await && answers("wait").await);
    server.reload(&users("nothing"));
    assert!(running.readiness().ready().await && answers("echo").await);

    server.reload(&users("_INBOX.>"));
    eventually("the caller's inbox is gone", async || !answers("echo").await).await;
    server.reload(&users("nothing"));
    eventually("the caller has an inbox again", async || answers("echo").await).await;
}

#[tokio::test]
async fn each_urls_credentials_go_to_that_server_alone() {
    let with_token = |token| Server::with_config(&format!("authorization {{ token: {token} }}"));
    let (mut first, second) = (with_token("one"), with_token("two"));
    let urls = format!("{},{}", as_user(&first, "one"), as_user(&second, "two"));
    let _running = service().0.serve(&urls).await.unwrap();
    let client = connect(urls, ConnectOptions::new()).await;
    let answers = async || client.call("test", ECHO, &Number { n: 1 }).await.is_ok();
    assert!(answers().await);

    // The second server would take this token, if it were sent there.
    let swapped = format!("{},{}", as_user(&first, "two"), second.url());
    assert!(service().0.serve(swapped).await.is_err());

    first.kill();
    eventually("both have moved to the second server", answers).await;
}
