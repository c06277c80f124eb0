//! A service and a caller move to a new connection when their own will no longer do.

use std::time::Duration;

use testkit::{Server, eventually};
use triggers_core::client::Limits;
use triggers_core::nats::{ConnectOptions, Event};
use triggers_core::{Client, Lookup, Service};

use crate::{Counter, Load, Number, as_user, echo, service, wait, watching_events};

const ECHO: Lookup<Number, Number> = Lookup::new("echo");

async fn connect(url: String, options: ConnectOptions) -> Client {
    let limits = Limits::default().with_timeout(Duration::from_secs(1)).unwrap();
    Client::connect(url, options, limits.with_breaker_trip(std::num::NonZero::<u64>::MAX))
        .await
        .unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn no_call_fails_when_their_server_enters_lame_duck_mode() {
    // The server waits out the grace period, and then cuts off whoever is left.
    let [mut old, _new] =
        Server::cluster("lame_duck_grace_period: 2s\nlame_duck_duration: 30s").await;
    let started = Counter::default();
    let service = Service::builder("moving")
        .lookup_with("echo", started.clone(), echo)
        .lookup_with("wait", started.clone(), wait);
    // Each is given that server alone, and has to learn of the other from it.
    let running = service.build().unwrap().serve(old.url()).await.unwrap();
    let (options, mut events) = watching_events();
    let client = connect(old.url(), options).await;
    let load = Load::start(16, move |lookup| {
        let client = client.clone();
        async move {
            let reply = client.call::<_, Number>("moving", lookup, &Number { n: 2 }).await;
            reply.map(drop).map_err(|error| error.to_string())
        }
    });

    started.reaches(100).await;
    old.enter_lame_duck_mode();
    while events.recv().await != Some(Event::LameDuckMode) {}
    eventually("the server has stopped", async || old.has_ended()).await;
    started.reaches(started.get() + 100).await;
    load.finish(&started).await;
    assert!(running.is_ready());
    running.shutdown().await.unwrap();
}

#[tokio::test]
async fn a_permission_that_is_revoked_and_restored_is_taken_up_again() {
    let users = |deny: &str| {
        let permissions = format!(r#"permissions: {{ subscribe: {{ deny: "{deny}" }} }}"#);
        format!("authorization {{ users = [{{ user: u, password: p, {permissions} }}] }}")
    };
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
