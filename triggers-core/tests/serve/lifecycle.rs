use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use testkit::{Server, eventually};
use triggers_core::nats::ConnectOptions;
use triggers_core::service::ServeError;

use crate::{call, found, service, start_call};

#[tokio::test]
async fn shutdown_finishes_a_running_handler_and_takes_no_more() {
    let server = Server::start();
    let (client, (service, started)) = (server.client().await, service());
    let running = service.serve(server.url()).await.unwrap();
    let reply = start_call(&client, "wait", 500);
    started.reaches(1).await;
    running.shutdown().await.unwrap();
    assert_eq!((reply.await.unwrap(), call(&client, "echo", 1).await), (found(500), None));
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
async fn shutdown_is_bounded_and_says_what_it_left() {
    let server = Server::start();
    let (client, (service, started)) = (server.client().await, service());
    let running = service.serve(server.url()).await.unwrap();
    let _stuck = start_call(&client, "block", 3_600_000);
    started.reaches(1).await;
    assert!(matches!(running.shutdown().await, Err(ServeError::Unfinished { unanswered: 1 })));
}

#[tokio::test]
async fn dropping_the_handle_stops_the_service() {
    let server = Server::start();
    let client = server.client().await;
    drop(service().0.serve(server.url()).await.unwrap());
    eventually("it has no responder", async || call(&client, "echo", 1).await.is_none()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rolling_restart_under_load_loses_nothing() {
    let server = Server::start();
    let (client, (service, started)) = (server.client().await, service());
    let mut replica = service.serve(server.url()).await.unwrap();
    let done = Arc::new(AtomicBool::new(false));
    let callers = Vec::from_iter((0..64).map(|caller| {
        let (client, done) = (client.clone(), Arc::clone(&done));
        tokio::spawn(async move {
            let (mut answered, mut lost) = (0, 0);
            while !done.load(Ordering::Relaxed) {
                let reply = call(&client, if caller % 4 == 0 { "wait" } else { "echo" }, 2).await;
                *if reply == found(2) { &mut answered } else { &mut lost } += 1;
            }
            (answered, lost)
        })
    }));
    for _ in 0..30 {
        let next = service.serve(server.url()).await.unwrap();
        started.reaches(started.get() + 300).await;
        std::mem::replace(&mut replica, next).shutdown().await.unwrap();
    }
    done.store(true, Ordering::Relaxed);

    let (mut answered, mut lost) = (0, 0);
    for caller in callers {
        let counts = caller.await.unwrap();
        (answered, lost) = (answered + counts.0, lost + counts.1);
    }
    assert_eq!((answered, lost), (started.get(), 0));
}

#[tokio::test]
async fn it_rides_out_a_server_restart() {
    let mut server = Server::start();
    let running = service().0.serve(server.url()).await.unwrap();
    server.restart();
    let client = server.client().await;
    eventually("it answers again", async || call(&client, "echo", 1).await == found(1)).await;
    running.shutdown().await.unwrap();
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
