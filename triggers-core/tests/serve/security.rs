//! TLS and credentials, at the first connection and at each later one.

use std::fs;
use std::path::PathBuf;

use nkeys::KeyPair;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa};
use rustls::crypto::CryptoProvider;
use serde_json::json;
use tempfile::TempDir;
use testkit::{Log, Server, eventually, free_port, jwt};
use triggers_core::nats::{self, ConnectErrorKind, ConnectOptions, Event};
use triggers_core::service::ServeError;

use crate::{call, found, is_in_own_process, service, with_events};

/// A certificate authority, and the files of what it has issued.
struct Authority {
    folder: TempDir,
    issuer: CertifiedIssuer<'static, rcgen::KeyPair>,
}

impl Authority {
    fn new() -> Self {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let issuer = CertifiedIssuer::self_signed(params, rcgen::KeyPair::generate().unwrap());
        let authority = Self { folder: TempDir::new().unwrap(), issuer: issuer.unwrap() };
        fs::write(authority.root(), authority.issuer.pem()).unwrap();
        authority
    }

    fn root(&self) -> PathBuf {
        self.folder.path().join("root.pem")
    }

    /// The configuration of a server whose certificate is for `name` alone.
    fn config_for(&self, name: &str) -> String {
        let key = rcgen::KeyPair::generate().unwrap();
        let params = CertificateParams::new([name.to_owned()]).unwrap();
        let path = self.folder.path().join(format!("{name}.pem"));
        let certificate = params.signed_by(&key, &self.issuer).unwrap();
        fs::write(&path, certificate.pem() + &key.serialize_pem()).unwrap();
        format!("tls {{ cert_file: {path:?}, key_file: {path:?} }}\n")
    }
}

/// Serves on the first of three servers, whose certificates are for `names`, by the host name
/// `localhost`. It is then made to move twice, to servers that it knows only by their addresses.
async fn move_twice(names: [&str; 3], options: ConnectOptions) {
    let (authority, ports) = (Authority::new(), [(); 3].map(|()| free_port()));
    let routes = ports.map(|port| format!("nats://127.0.0.1:{port}")).join(",");
    let servers = [0, 1, 2].map(|node| {
        let cluster = format!("name: c, listen: \"127.0.0.1:{}\", routes: [{routes}]", ports[node]);
        Server::with_config(&format!(
            "cluster {{ {cluster} }}\n{}",
            authority.config_for(names[node])
        ))
    });
    let options = options.add_root_certificates(authority.root());
    let url = |node: usize| servers[node].url().replace("127.0.0.1", names[node]);
    for node in 0..3 {
        let witness = nats::connect(url(node), options.clone()).await.unwrap();
        eventually("the cluster has formed", async || {
            let known = nats::connect(url(node), options.clone()).await.unwrap().server_info();
            known.connect_urls.len().max(witness.server_info().connect_urls.len()) == 3
        })
        .await;
    }

    let (log, _capturing) = Log::capture();
    let (watching, mut events) = with_events(options.clone());
    let _running = service().0.serve_with(url(0), watching).await.unwrap();
    let mut current = 0;
    assert_eq!(events.recv().await, Some(Event::Connected));
    for moves in 1..=2 {
        servers[current].enter_lame_duck_mode();
        assert_eq!(events.recv().await, Some(Event::LameDuckMode));
        loop {
            match events.recv().await.unwrap() {
                Event::Connected => break,
                event => assert!(event.to_string().contains("no connection was"), "{event}"),
            }
        }
        let connections = || {
            Vec::from_iter(
                log.text()
                    .lines()
                    .filter(|line| line.contains("connected to NATS"))
                    .map(str::to_owned),
            )
        };
        eventually("it is logged", async || connections().len() > moves).await;
        let is_at =
            |server: &Server| connections()[moves].contains(&server.url().replace("nats:", ""));
        current = servers.iter().position(is_at).unwrap();
    }
    let client = nats::connect(url(current), options).await.unwrap();
    eventually("it answers there", async || call(&client, "echo", 1).await == found(1)).await;
}

#[tokio::test]
async fn each_move_verifies_the_host_name_of_the_url() {
    move_twice(["localhost"; 3], ConnectOptions::new()).await;
}

#[tokio::test]
async fn each_move_verifies_by_ip_address_if_the_options_say_so() {
    let options = ConnectOptions::new().verify_discovered_servers_by_ip();
    move_twice(["localhost", "127.0.0.1", "127.0.0.1"], options).await;
}

#[tokio::test]
async fn a_certificate_that_is_not_trusted_is_named_and_not_waited_for() {
    let (authority, stranger) = (Authority::new(), Authority::new());
    let server = Server::with_config(&authority.config_for("127.0.0.1"));
    let options = ConnectOptions::new().add_root_certificates(stranger.root());
    for options in [options.clone(), options.retry_on_initial_connect()] {
        let result = service().0.serve_with(server.url(), options).await;
        let Err(ServeError::Connect(error)) = result else { panic!("{result:?}") };
        assert_eq!(error.kind(), ConnectErrorKind::Tls);
        assert!(error.to_string().contains("trusts the other's certificate"), "{error}");
    }
}

#[tokio::test]
async fn options_for_tls_never_fall_back_to_plain_text() {
    if !is_in_own_process("security::options_for_tls_never_fall_back_to_plain_text") {
        return;
    }
    let (server, authority) = (Server::start(), Authority::new());
    let trusting = ConnectOptions::new().add_root_certificates(authority.root());
    let in_a_list = format!("{},tls://127.0.0.1:0", server.url());
    for (url, options) in [(server.url(), trusting), (in_a_list, ConnectOptions::new())] {
        assert_eq!(nats::connect(url, options).await.unwrap_err().kind(), ConnectErrorKind::Tls);
    }
}

#[tokio::test]
async fn a_plain_connection_leaves_the_choice_of_provider_to_the_program() {
    if is_in_own_process(
        "security::a_plain_connection_leaves_the_choice_of_provider_to_the_program",
    ) {
        let server = Server::start();
        let _running = service().0.serve(server.url()).await.unwrap();
        assert!(CryptoProvider::get_default().is_none());
    }
}

/// In this test binary, rustls cannot choose a provider by itself.
#[tokio::test]
async fn a_server_that_asks_for_tls_makes_us_choose_a_provider() {
    if is_in_own_process("security::a_server_that_asks_for_tls_makes_us_choose_a_provider") {
        let authority = Authority::new();
        let server = Server::with_config(&authority.config_for("127.0.0.1"));
        let error = service().0.serve(server.url()).await.unwrap_err();
        assert!(format!("{error:?}").contains("UnknownIssuer"), "{error:?}");
        assert!(CryptoProvider::get_default().is_some());
    }
}

#[tokio::test]
async fn the_credentials_file_is_read_again_for_each_connection() {
    let (operator, account) = (KeyPair::new_operator(), KeyPair::new_account());
    let config = |revoked: &KeyPair| {
        let limits = json!({"subs": -1, "data": -1, "payload": -1, "conn": -1});
        let revocations = json!({revoked.public_key(): jwt::now() + 3600});
        let claims = json!({"limits": limits, "revocations": revocations});
        format!(
            "operator: {}\nresolver: MEMORY\nresolver_preload: {{ {}: {} }}",
            jwt::issue(&operator, &operator, "operator", json!({})),
            account.public_key(),
            jwt::issue(&operator, &account, "account", claims),
        )
    };
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("user.creds");
    let write = |user: &KeyPair| {
        let token = jwt::issue(&account, user, "user", json!({"subs": -1, "payload": -1}));
        fs::write(&path, jwt::credentials(&token, user)).unwrap();
    };
    let [old, new, other] = [(); 3].map(|()| KeyPair::new_user());
    let mut server = Server::with_config(&config(&other));
    write(&old);
    let options = ConnectOptions::with_credentials_file(&path).await.unwrap();
    let running = service().0.serve_with(server.url(), options).await.unwrap();

    write(&new);
    server.write_config(&config(&old));
    for _with_the_file_and_then_without in 0..2 {
        server.kill();
        running.readiness().not_ready().await;
        server.restart();
        eventually("it has logged in again", async || running.is_ready()).await;
        fs::write(&path, "half written").unwrap();
    }
}
