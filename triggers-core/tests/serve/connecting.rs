use std::error::Error;
use std::fs;
use std::time::Duration;

use futures_util::StreamExt;
use serde_json::json;
use testkit::{Log, Server, eventually, request};
use triggers_core::client::Limits;
use triggers_core::nats;
use triggers_core::nats::{ConnectError, ConnectErrorKind, ConnectOptions, ReconnectToServer};
use triggers_core::service::ServeError;
use triggers_core::{CallErrorKind, Client, Service};

use crate::{Counter, Number, as_user, call, echo, found, service};

#[tokio::test]
async fn a_call_right_after_serve_returns_is_answered() {
    let server = Server::start();
    let client = server.client().await;
    for n in 0..300 {
        // A name of its own each time, so that no earlier replica can answer.
        let service =
            Service::builder(format!("s{n}")).lookup_with("echo", Counter::default(), echo);
        let _running = service.build().unwrap().serve(server.url()).await.unwrap();
        let reply = request(&client, &format!("s{n}"), "echo", json!({"params": {"n": n}})).await;
        assert_eq!(reply, found(n));
    }
}

#[tokio::test]
async fn it_shares_the_contracts_queue_group() {
    let server = Server::start();
    let (client, (service, started)) = (server.client().await, service());
    let _running = service.serve(server.url()).await.unwrap();
    let mut other = client
        .queue_subscribe(
            "triggers.v2.service.test.lookup.echo",
            "triggers-sdk-lookup-test-echo".to_owned(),
        )
        .await
        .unwrap();
    let replier = client.clone();
    tokio::spawn(async move {
        while let Some(request) = other.next().await {
            replier.publish(request.reply.unwrap(), "null".into()).await.unwrap();
        }
    });
    let mut ours = 0;
    for n in 0..200 {
        ours += usize::from(call(&client, "echo", n).await == found(n));
    }
    assert!(ours == started.get() && (1..200).contains(&ours), "{ours} of {}", started.get());
}

const USERS: &str = r#"authorization { users = [
    { user: caller, password: "p@ss/word" }
    { user: strict, password: hunter2, permissions: {
        subscribe: "triggers.v2.service.test.lookup.*", allow_responses: true } }
    { user: denied, password: hunter2, permissions: {
        subscribe: { deny: "triggers.v2.service.test.lookup.wait" } } }
    { user: narrow, password: hunter2, permissions: {
        subscribe: ["_INBOX.*.*", "private.*.*"]
                publish: "triggers.v2.service.test.lookup.echo" } }
] }"#;

async fn connect_error(url: String) -> ConnectError {
    match service().0.serve(url).await {
        Err(ServeError::Connect(error)) => error,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn a_user_with_only_a_responders_rights_can_serve_and_stop() {
    let server = Server::with_config(USERS);
    let client = nats::connect(&as_user(&server, "caller:p%40ss%2Fword"), ConnectOptions::new())
        .await
        .unwrap();
    let running = service().0.serve(as_user(&server, "strict:hunter2")).await.unwrap();
    assert_eq!(call(&client, "echo", 1).await, found(1));
    running.shutdown().await.unwrap();
}

#[tokio::test]
async fn a_denied_subject_fails_start_up_every_time() {
    let server = Server::with_config(USERS);
    for _ in 0..5 {
        let error = service().0.serve(as_user(&server, "denied:hunter2")).await.unwrap_err();
        assert!(error.to_string().contains("refused a subscription"), "{error}");
        assert!(error.to_string().contains("triggers.v2.service.test.lookup.wait"));
    }
}

#[tokio::test]
async fn a_failure_to_connect_names_the_cause_and_shows_no_password() {
    let mut server = Server::with_config(USERS);
    let fails = async |url, kind, words: &str| {
        let error = connect_error(url).await;
        let text = format!("{error:?} {:?}", error.source());
        assert!(error.kind() == kind && text.contains(words) && !text.contains("hunter"), "{text}");
        error
    };
    let wrong = as_user(&server, "caller:hunter3");
    let error = fails(wrong, ConnectErrorKind::Authentication, "authorization violation").await;
    assert!(error.source().unwrap().is::<async_nats::ConnectError>());
    for credentials in ["caller:hunter/2", "caller:1#hunter"] {
        fails(as_user(&server, credentials), ConnectErrorKind::InvalidUrl, "malformed").await;
    }
    let websocket = as_user(&server, "caller:hunter2").replace("nats:", "ws:");
    fails(websocket, ConnectErrorKind::InvalidUrl, "WebSocket is not supported").await;
    server.kill();
    let words = format!("cannot connect to NATS at {}", server.url());
    fails(as_user(&server, "caller:hunter2"), ConnectErrorKind::Unreachable, &words).await;
}

#[tokio::test]
async fn a_caller_needs_only_its_inbox_and_a_denied_publish_is_named() {
    let server = Server::with_config(USERS);
    let _running = service().0.serve(as_user(&server, "strict:hunter2")).await.unwrap();
    for options in [ConnectOptions::new(), ConnectOptions::new().custom_inbox_prefix("private")] {
        let limits = Limits::default().with_timeout(Duration::from_secs(1)).unwrap();
        let client = Client::connect(as_user(&server, "narrow:hunter2"), options, limits);
        let client = client.await.unwrap();
        let call = async |lookup| client.call::<_, Number>("test", lookup, &Number { n: 1 }).await;
        assert_eq!(call("echo").await, Ok(Some(Number { n: 1 })));
        let denied = call("wait").await.unwrap_err();
        assert_eq!(denied.kind(), CallErrorKind::Denied);
        assert!(denied.message().contains("lookup.wait"), "{denied}");
    }
}

#[tokio::test]
async fn starting_needs_no_more_subscriptions_than_the_lookups_do() {
    let enough = Server::with_config("max_subscriptions: 3");
    service().0.serve(enough.url()).await.unwrap().shutdown().await.unwrap();
    let too_few = Server::with_config("max_subscriptions: 2");
    let error = connect_error(too_few.url()).await;
    assert_eq!(error.kind(), ConnectErrorKind::SubscriptionDenied);
    assert!(error.to_string().contains("maximum subscriptions"));
}

#[tokio::test]
async fn waiting_for_a_first_server_is_logged() {
    let (mut server, (log, _capturing)) = (Server::start(), Log::capture());
    server.kill();
    let (service, url) = (service().0, server.url());
    let options = ConnectOptions::new().retry_on_initial_connect();
    let (running, ()) = tokio::join!(service.serve_with(url, options), async {
        eventually("it is logged", async || log.text().contains("cannot connect to NATS")).await;
        server.restart();
    });
    assert!(running.unwrap().is_ready());
}

#[tokio::test]
async fn the_programs_own_options_are_kept_on_each_connection() {
    let (mut first, second, third) =
        (Server::start(), Server::start(), Server::with_config("trace: true"));
    let (sender, delays) = std::sync::mpsc::channel();
    let options = ConnectOptions::new()
        .name("mine")
        .ping_interval(Duration::from_millis(400))
        .reconnect_delay_callback(move |attempt| {
            sender.send(attempt).unwrap();
            Duration::ZERO
        })
        .reconnect_to_server_callback(|pool, last| async move {
            let addr = pool[if last.port == 0 { 0 } else { 2 }].addr.clone();
            Some(ReconnectToServer { addr, delay: None })
        });
    let urls = [&first, &second, &third].map(Server::url).join(",");
    let _running = service().0.serve_with(urls, options).await.unwrap();
    first.kill();
    // With our own interval, this many would take longer than `eventually` waits.
    eventually("it pings", async || third.log().matches("<<- [PING]").count() > 8).await;
    assert!(third.log().contains(r#""name":"mine""#));
    assert_eq!(delays.try_recv(), Ok(1));
}

#[tokio::test]
async fn one_live_server_of_several_is_enough_even_without_echo() {
    let (mut dead, live) = (Server::start(), Server::start());
    dead.kill();
    let options = ConnectOptions::new().no_echo().retain_servers_order();
    let _running =
        service().0.serve_with(format!("{}, {}", dead.url(), live.url()), options).await.unwrap();
    assert_eq!(call(&live.client().await, "echo", 1).await, found(1));
}

/// In this test binary, rustls cannot choose a provider by itself.
#[tokio::test]
async fn it_serves_over_tls_with_an_nkey() {
    let (folder, user) = (tempfile::tempdir().unwrap(), nkeys::KeyPair::new_user());
    let (cert, key) = (folder.path().join("cert.pem"), folder.path().join("key.pem"));
    let certified = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    fs::write(&cert, certified.cert.pem()).unwrap();
    fs::write(&key, certified.signing_key.serialize_pem()).unwrap();
    let server = Server::with_config(&format!(
        "tls {{ cert_file: {cert:?}, key_file: {key:?} }}\nauthorization {{ users = [{{ nkey: {} \
         }}] }}",
        user.public_key()
    ));

    let untrusting = ConnectOptions::with_nkey(user.seed().unwrap()).require_tls(true);
    let error = service().0.serve_with(server.url(), untrusting.clone()).await.unwrap_err();
    assert!(error.to_string().contains("certificate"), "{error}");

    let options = untrusting.add_root_certificates(cert);
    let _running = service().0.serve_with(server.url(), options.clone()).await.unwrap();
    assert_eq!(
        call(&nats::connect(&server.url(), options).await.unwrap(), "echo", 1).await,
        found(1)
    );
}
