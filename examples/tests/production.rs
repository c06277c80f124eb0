//! The loyalty service as an operator meets it: its endpoints, and SIGTERM.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use serde_json::json;
use testkit::{Process, Server, eventually, free_port, loyalty, request};

fn get(address: &str, path: &str) -> String {
    let mut response = String::new();
    if let Ok(mut stream) = TcpStream::connect(address) {
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
    }
    response
}

#[tokio::test]
async fn it_shows_metrics_and_readiness_and_stops_on_sigterm() {
    let (mut server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let (address, mut command) = (format!("127.0.0.1:{}", free_port()), Command::new(loyalty()));
    command.args(["serve", &server.url(), "loyalty.redb", &address]).current_dir(&folder);
    let service = Process::spawn(command.stdout(Stdio::null()));
    let becomes = async |status: &str| {
        eventually(status, async || get(&address, "/ready").contains(status)).await;
    };

    becomes("200 OK").await;
    server.kill();
    becomes("503").await;
    server.restart();
    becomes("200 OK").await;

    // After the restart, since a reply that a killed server never confirmed fails the shutdown.
    let params = json!({"params": {"idempotency_key": "none"}});
    let reply = request(&server.client().await, "loyalty", "receipt", params).await;
    assert_eq!(reply, Some(json!({"found": false})));
    let count = r#"_results_total{service="loyalty",lookup="receipt",result="not_found"} 1"#;
    assert!(get(&address, "/metrics").contains(count));

    assert!(service.stop_with("TERM").success());
}
