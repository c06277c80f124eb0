use std::time::Duration;

use testkit::{Server, eventually, free_port};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use triggers_core::nats::{ConnectOptions, Event, subject};
use triggers_core::service::ServeError;

use crate::gate::Gate;
use crate::program::Program;
use crate::{Load, call, found, is_error, service, start_call, with_events};

#[tokio::test]
async fn shutdown_finishes_a_running_handler_and_takes_no_more() {
    let (server, gate) = (Server::start(), Gate::new());
    let running = gate.service().build().unwrap().serve(server.url()).await.unwrap();
    let client = server.client().await;
    let reply = start_call(&client, "hold", 5);
    gate.started.reaches(1).await;
    let shutdown = tokio::spawn(running.shutdown());
    eventually("it has no responder", async || call(&client, "echo", 1).await.is_none()).await;
    gate.open();
    assert_eq!(reply.await.unwrap(), found(5));
    shutdown.await.unwrap().unwrap();
}

#[tokio::test]
async fn an_idle_service_shuts_down_with_or_without_its_server() {
    let mut server = Server::start();
    let [first, second] = [
        service().0.serve(server.url()).await.unwrap(),
        service().0.serve(server.url()).await.unwrap(),
    ];
    first.shutdown().await.unwrap();
    server.kill();
    second.shutdown().await.unwrap();
}

#[tokio::test]
async fn shutdown_answers_for_a_handler_that_never_returns() {
    let (server, runtime, (service, started)) = (Server::start(), Program::start(1), service());
    let running = runtime.serve(service, &server).await;
    let stuck = start_call(&server.client().await, "block", 3_600_000);
    started.reaches(1).await;
    running.shutdown().await.unwrap();
    assert!(is_error(&stuck.await.unwrap(), "one second"));
}

#[tokio::test]
async fn shutdown_fails_if_the_server_may_not_have_every_reply() {
    for signal in ["KILL", "STOP"] {
        let (server, gate) = (Server::start(), Gate::new());
        let running = gate.service().build().unwrap().serve(server.url()).await.unwrap();
        let _lost = start_call(&server.client().await, "hold", 1);
        gate.started.reaches(1).await;
        server.process().signal(signal);
        gate.open();
        let result = running.shutdown().await;
        let is_counted = matches!(result, Err(ServeError::Unfinished { unanswered: 1 }));
        assert!(is_counted, "{signal}: {result:?}");
    }
}

#[tokio::test]
async fn a_service_whose_runtime_has_gone_leaves_and_says_why() {
    let (server, runtime, (service, started)) = (Server::start(), Program::start(1), service());
    let (client, running) = (server.client().await, runtime.serve(service, &server).await);
    let waiting = start_call(&client, "wait", 60_000);
    started.reaches(1).await;
    drop(runtime);
    assert!(is_error(&waiting.await.unwrap(), "runtime has shut down"));
    assert!(matches!(running.closed().await, Err(ServeError::RuntimeShutDown)));
    assert_eq!((running.is_ready(), call(&client, "echo", 1).await), (false, None));
}

#[tokio::test]
async fn dropping_the_handle_stops_the_service() {
    let server = Server::start();
    let client = server.client().await;
    drop(service().0.serve(server.url()).await.unwrap());
    eventually("it has no responder", async || call(&client, "echo", 1).await.is_none()).await;
}

/// Restarts a replica on `serving` again and again, under calls through `calling`.
async fn restart_under_load(serving: &Server, calling: &Server) {
    let (service, started) = service();
    let mut replica = service.serve(serving.url()).await.unwrap();
    calling.reaches(serving).await;
    let (load, mut leaving) = (Load::from_client(&calling.client().await, 64), Vec::new());
    for _ in 0..20 {
        let next = service.serve(serving.url()).await.unwrap();
        started.reaches(started.get() + 300).await;
        leaving.push(tokio::spawn(std::mem::replace(&mut replica, next).shutdown()));
    }
    for shutdown in leaving {
        shutdown.await.unwrap().unwrap();
    }
    load.finish(&started).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rolling_restart_loses_and_doubles_nothing_on_one_server() {
    let server = Server::start();
    restart_under_load(&server, &server).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rolling_restart_loses_and_doubles_nothing_on_a_cluster() {
    let [serving, calling] = Server::cluster("").await;
    restart_under_load(&serving, &calling).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rolling_restart_loses_and_doubles_nothing_behind_a_slow_gateway() {
    let ports = [free_port(), free_port()];
    let relays = [slow_relay(ports[0]).await, slow_relay(ports[1]).await];
    let [serving, calling] = [(0, 1), (1, 0)].map(|(own, other)| {
        Server::with_config(&format!(
            r#"gateway {{
                name: g{own}, listen: "127.0.0.1:{}", advertise: "127.0.0.1:{}"
                gateways: [{{ name: g{other}, url: "nats://127.0.0.1:{}" }}]
            }}"#,
            ports[own], relays[own], relays[other]
        ))
    });
    restart_under_load(&serving, &calling).await;
}

/// Listens on a new port, and passes bytes to and from `port` after a few milliseconds.
async fn slow_relay(port: u16) -> u16 {
    async fn pass_on(mut from: OwnedReadHalf, mut to: OwnedWriteHalf) -> std::io::Result<()> {
        let mut bytes = vec![0; 1 << 16];
        while let count @ 1.. = from.read(&mut bytes).await? {
            tokio::time::sleep(Duration::from_millis(3)).await;
            to.write_all(&bytes[..count]).await?;
        }
        Ok(())
    }
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let own_port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((near, _)) = listener.accept().await {
            let Ok(far) = TcpStream::connect(("127.0.0.1", port)).await else { continue };
            near.set_nodelay(true).and(far.set_nodelay(true)).unwrap();
            let (near, far) = (near.into_split(), far.into_split());
            tokio::spawn(pass_on(near.0, far.1));
            tokio::spawn(pass_on(far.0, near.1));
        }
    });
    own_port
}

#[tokio::test]
async fn readiness_follows_the_connection_through_a_server_restart() {
    let mut server = Server::start();
    let running = service().0.serve(server.url()).await.unwrap();
    let readiness = running.readiness();
    assert!(running.is_ready());
    server.kill();
    readiness.not_ready().await;
    server.restart();
    assert!(readiness.ready().await);
    assert_eq!(call(&server.client().await, "echo", 1).await, found(1));
    running.shutdown().await.unwrap();
    assert!(!readiness.is_ready() && !readiness.ready().await);
}

/// async-nats drops its connection at such a header, and with it the requests that it has not read.
#[tokio::test]
async fn a_service_comes_back_after_a_malformed_header() {
    let (server, (service, _)) = (Server::start(), service());
    let (options, mut events) = with_events(ConnectOptions::new());
    let _running = service.serve_with(server.url(), options).await.unwrap();
    let mut raw = TcpStream::connect(server.url().trim_start_matches("nats://")).await.unwrap();
    let opening =
        format!("CONNECT {{\"headers\":true}}\r\nHPUB {} r 18 18", subject("test", "echo"));
    let publish = [opening.as_bytes(), b"\r\nNATS/1.0\r\na: \xff\r\n\r\n\r\n"].concat();
    raw.write_all(&publish).await.unwrap();
    while events.recv().await != Some(Event::Disconnected) {}
    let client = server.client().await;
    eventually("it answers again", async || call(&client, "echo", 1).await == found(1)).await;
}

#[tokio::test]
async fn a_program_can_await_the_end() {
    let mut server = Server::start();
    let running = service()
        .0
        .serve_with(server.url(), ConnectOptions::new().max_reconnects(1))
        .await
        .unwrap();
    server.kill();
    assert!(matches!(running.closed().await, Err(ServeError::ConnectionClosed)));
}

#[tokio::test]
async fn it_is_not_ready_from_the_moment_that_it_is_dropped() {
    let server = Server::start();
    let running = service().0.serve(server.url()).await.unwrap();
    let readiness = running.readiness();
    assert!(readiness.is_ready());
    drop(running);
    assert!(!readiness.is_ready());
}
