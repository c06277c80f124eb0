use std::fs;

use futures_util::StreamExt;
use testkit::Server;
use triggers_core::__command;
use triggers_core::nats::ConnectOptions;

use crate::{call, found, service};

#[tokio::test]
async fn a_call_right_after_serve_returns_is_answered() {
    let server = Server::start();
    let (client, (service, _)) = (server.client().await, service());
    for n in 0..1000 {
        let running = service.serve(server.url()).await.unwrap();
        assert_eq!(call(&client, "echo", n).await, found(n));
        running.shutdown().await.unwrap();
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
    { user: strict, password: hunter2, permissions: { subscribe: "triggers.v2.service.test.>", allow_responses: true } }
    { user: denied, password: hunter2, permissions: { subscribe: { deny: "triggers.v2.service.test.lookup.wait" } } }
] }"#;

fn as_user(server: &Server, credentials: &str) -> String {
    server.url().replace("://", &format!("://{credentials}@"))
}

#[tokio::test]
async fn a_user_with_only_a_responders_rights_can_serve_and_stop() {
    let server = Server::with_config(USERS);
    let client =
        __command::connect(&as_user(&server, "caller:p%40ss%2Fword"), ConnectOptions::new())
            .await
            .unwrap();
    let running = service().0.serve(as_user(&server, "strict:hunter2")).await.unwrap();
    assert_eq!(call(&client, "echo", 1).await, found(1));
    running.shutdown().await.unwrap();
}

#[tokio::test]
async fn a_denied_subject_fails_start_up_every_time() {
    let server = Server::with_config(USERS);
    for _ in 0..50 {
        let error = service().0.serve(as_user(&server, "denied:hunter2")).await.unwrap_err();
        assert!(error.to_string().contains("refused a subscription"), "{error}");
        assert!(error.to_string().contains("triggers.v2.service.test.lookup.wait"));
    }
}

#[tokio::test]
async fn a_failure_to_connect_names_the_cause_and_shows_no_password() {
    let mut server = Server::with_config(USERS);
    let failure = async |url: String| {
        let text = format!("{:?}", service().0.serve(url).await.unwrap_err());
        assert!(!text.contains("hunter"), "{text}");
        text
    };
    assert!(failure(as_user(&server, "caller:hunter3")).await.contains("authorization violation"));
    assert!(failure(as_user(&server, "caller:hunter/2")).await.contains("malformed"));
    assert!(failure(as_user(&server, "caller:1#hunter")).await.contains("malformed"));
    server.kill();
    assert!(
        failure(as_user(&server, "caller:hunter2"))
            .await
            .starts_with(&format!("cannot connect to NATS at {}", server.url()))
    );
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

/// This test binary has both of rustls's providers compiled in.
#[tokio::test]
async fn it_serves_over_tls_with_an_nkey() {
    let (folder, user) = (tempfile::tempdir().unwrap(), nkeys::KeyPair::new_user());
    let (cert, key) = (folder.path().join("cert.pem"), folder.path().join("key.pem"));
    let certified = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    fs::write(&cert, certified.cert.pem()).unwrap();
    fs::write(&key, certified.signing_key.serialize_pem()).unwrap();
    let server = Server::with_config(&format!(
        "tls {{ cert_file: {cert:?}, key_file: {key:?} }}\nauthorization {{ users = [{{ nkey: {} }}] }}",
        user.public_key()
    ));

    let untrusting = ConnectOptions::with_nkey(user.seed().unwrap()).require_tls(true);
    let error = service().0.serve_with(server.url(), untrusting.clone()).await.unwrap_err();
    assert!(error.to_string().contains("certificate"), "{error}");

    let options = untrusting.add_root_certificates(cert);
    let _running = service().0.serve_with(server.url(), options.clone()).await.unwrap();
    assert_eq!(
        call(&__command::connect(&server.url(), options).await.unwrap(), "echo", 1).await,
        found(1)
    );
}
