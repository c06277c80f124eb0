use std::time::{Duration, Instant};

use serde_json::json;
use testkit::{Server, request};
use triggers_core::{Answer, LookupResult, Service};

use crate::{Counter, Number, call, found, is_error, service, start_call};

#[tokio::test]
async fn a_handler_that_waits_or_blocks_delays_no_other() {
    let server = Server::start();
    let (client, (service, started)) = (server.client().await, service());
    let _running = service.serve(server.url()).await.unwrap();
    for lookup in ["wait", "block"] {
        let before = started.get();
        let slow = start_call(&client, lookup, 800);
        started.reaches(before + 1).await;
        assert_eq!(
            (call(&client, "echo", 1).await, call(&client, lookup, 0).await),
            (found(1), found(0))
        );
        assert!(!slow.is_finished());
        assert_eq!(slow.await.unwrap(), found(800));
    }
}

/// Spins until `n` handlers are spinning at once, which takes `n` threads.
async fn meet(arrived: Counter, Number { n }: Number) -> Answer<Number> {
    let start = Instant::now();
    if n > 0 {
        arrived.add();
    }
    while arrived.get() < n as usize && start.elapsed() < Duration::from_secs(2) {
        std::hint::spin_loop();
    }
    Ok(Some(Number { n }))
}

#[tokio::test]
async fn handlers_that_compute_use_every_core_even_after_a_quick_history() {
    let server = Server::start();
    let service =
        Service::builder("test").lookup_with("meet", Counter::default(), meet).build().unwrap();
    let (client, _running) = (server.client().await, service.serve(server.url()).await.unwrap());
    for _ in 0..200 {
        assert_eq!(call(&client, "meet", 0).await, found(0));
    }
    let cores = std::thread::available_parallelism().unwrap().get() as u64;
    for reply in Vec::from_iter((0..cores).map(|_| start_call(&client, "meet", cores))) {
        assert_eq!(reply.await.unwrap(), found(cores));
    }
}

#[tokio::test]
async fn a_handler_past_one_second_is_answered_with_an_error() {
    let server = Server::start();
    let (client, _running) =
        (server.client().await, service().0.serve(server.url()).await.unwrap());
    assert!(is_error(&call(&client, "wait", 60_000).await, "one second"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_handler_runs_in_the_programs_runtime() {
    let spawner = |params: Number| async move {
        let task = tokio::task::block_in_place(|| {
            tokio::spawn(async { tokio::runtime::Handle::current().runtime_flavor() })
        });
        assert_eq!(task.await?, tokio::runtime::RuntimeFlavor::MultiThread);
        Ok(Some(params))
    };
    let (server, service) =
        (Server::start(), Service::builder("test").lookup("spawn", spawner).build().unwrap());
    let _running = service.serve(server.url()).await.unwrap();
    assert_eq!(call(&server.client().await, "spawn", 1).await, found(1));
}

#[tokio::test]
async fn a_panic_costs_one_reply() {
    let divide = |params: Number| async move { Ok(Some(Number { n: 10 / params.n })) };
    let (server, service) =
        (Server::start(), Service::builder("test").lookup("divide", divide).build().unwrap());
    let (client, _running) = (server.client().await, service.serve(server.url()).await.unwrap());
    assert!(is_error(&call(&client, "divide", 0).await, "the handler failed"));
    assert_eq!(call(&client, "divide", 5).await, found(2));
}

#[tokio::test]
async fn a_request_with_no_reply_subject_does_not_run_the_handler() {
    let server = Server::start();
    let (client, (service, started)) = (server.client().await, service());
    let running = service.serve(server.url()).await.unwrap();
    client
        .publish("triggers.v2.service.test.lookup.echo", r#"{"params":{"n":1}}"#.into())
        .await
        .unwrap();
    assert_eq!(call(&client, "echo", 2).await, found(2));
    running.shutdown().await.unwrap();
    assert_eq!(started.get(), 1);
}

#[tokio::test]
async fn an_oversized_reply_becomes_a_small_error() {
    #[derive(LookupResult)]
    struct Text {
        text: String,
    }
    let fill =
        |params: Number| async move { Ok(Some(Text { text: "x".repeat(params.n as usize) })) };
    let (server, service) = (
        Server::with_config("max_payload: 1024"),
        Service::builder("test").lookup("fill", fill).build().unwrap(),
    );
    let (client, _running) = (server.client().await, service.serve(server.url()).await.unwrap());

    let frame = r#"{"found":true,"fields":{"text":""}}"#.len() as u64;
    assert_eq!(call(&client, "fill", 1024 - frame).await.unwrap()["found"], true);
    assert_eq!(
        call(&client, "fill", 1025 - frame).await,
        Some(json!({"error": "the reply is 1025 bytes, and the server takes 1024"}))
    );

    let with_lane = async |bytes| {
        request(&client, "test", "fill", json!({"params": {"n": 2000}, "_t": "y".repeat(bytes)}))
            .await
    };
    assert_eq!(with_lane(1).await.unwrap()["_t"], "y");
    assert!(is_error(&with_lane(990).await, "the server takes 1024"));
}
