use std::sync::{Arc, Barrier};
use std::time::{Duration, Instant};

use async_nats::HeaderMap;
use futures_util::StreamExt;
use futures_util::future::join_all;
use serde_json::json;
use testkit::{Server, request};
use tower::util::MapRequestLayer;
use triggers_core::nats::subject;
use triggers_core::service::{Request, deadline};
use triggers_core::{Answer, LookupResult, Service};

use crate::gate::Gate;
use crate::program::{IS_PROGRAMS_THREAD, Program};
use crate::{Counter, Number, call, found, is_error, service, start_call};

const SECOND: Duration = Duration::from_secs(1);

#[tokio::test]
async fn a_handler_that_waits_or_blocks_delays_no_other() {
    for lookup in ["hold", "hang"] {
        let (server, gate) = (Server::start(), Gate::new());
        let _running = gate.service().build().unwrap().serve(server.url()).await.unwrap();
        let client = server.client().await;
        let slow = [1, 2].map(|n| start_call(&client, lookup, n));
        gate.started.reaches(2).await;
        assert_eq!(call(&client, "echo", 3).await, found(3));
        gate.open();
        assert!(join_all(slow).await.into_iter().map(Result::unwrap).eq([1, 2].map(found)));
    }
}

/// Spins until `n` handlers are spinning at once, which takes `n` threads.
async fn meet(arrived: Counter, Number { n }: Number) -> Answer<Number> {
    let start = Instant::now();
    arrived.add();
    while arrived.get() < n as usize && start.elapsed() < Duration::from_secs(2) {
        std::hint::spin_loop();
    }
    Ok(Some(Number { n }))
}

#[tokio::test]
async fn handlers_that_compute_use_every_worker() {
    let (server, runtime) = (Server::start(), Program::start(3));
    let service =
        Service::builder("test").lookup_with("meet", Counter::default(), meet).build().unwrap();
    let (client, _running) = (server.client().await, runtime.serve(service, &server).await);
    assert_eq!(join_all([3; 3].map(|n| call(&client, "meet", n))).await, [3; 3].map(found));
}

#[tokio::test]
async fn a_handler_is_a_task_of_the_programs_runtime_from_its_first_poll() {
    #[inline(never)]
    fn use_a_deep_stack() -> u8 {
        std::hint::black_box(&mut [1_u8; 3 << 20])[1 << 20]
    }
    let inspect = |_: Number| async {
        let task = tokio::task::id();
        assert!(IS_PROGRAMS_THREAD.get() && deadline().is_some());
        let n = tokio::task::block_in_place(use_a_deep_stack).into();
        tokio::task::yield_now().await;
        assert_eq!(task, tokio::task::id());
        Ok(Some(Number { n }))
    };
    let (server, runtime) = (Server::start(), Program::start(1));
    let service = Service::builder("test").lookup("inspect", inspect).build().unwrap();
    let (client, _running) = (server.client().await, runtime.serve(service, &server).await);
    assert_eq!(call(&client, "inspect", 0).await, found(1));
}

#[tokio::test]
async fn blocking_handlers_run_side_by_side_and_know_their_deadline() {
    let meet = |barrier: Arc<Barrier>, params: Number| {
        assert!(deadline().is_some_and(|deadline| deadline <= Instant::now() + SECOND));
        barrier.wait();
        Ok(Some(params))
    };
    let server = Server::start();
    let service =
        Service::builder("test").lookup_blocking("meet", Arc::new(Barrier::new(64)), meet);
    let _running = service.build().unwrap().serve(server.url()).await.unwrap();
    let client = server.client().await;
    assert_eq!(join_all([1; 64].map(|n| call(&client, "meet", n))).await, [1; 64].map(found));
}

#[tokio::test]
async fn calls_that_never_return_do_not_kill_their_lookup() {
    let (server, runtime) = (Server::start(), Program::start(1));
    let (client, _running) = (server.client().await, runtime.serve(service().0, &server).await);
    let stuck = join_all((0..16).map(|_| call(&client, "block", 3_600_000))).await;
    assert!(stuck.iter().all(|reply| is_error(reply, "one second")));
    assert_eq!(call(&client, "block", 0).await, found(0));
}

#[tokio::test]
async fn every_request_gets_one_reply_even_from_a_runtime_that_is_stuck() {
    let hog = |(gate, started): (Arc<Barrier>, Counter), params: Number| async move {
        started.add();
        gate.wait();
        Ok(Some(params))
    };
    let (server, runtime, started) = (Server::start(), Program::start(1), Counter::default());
    let gate = Arc::new(Barrier::new(2));
    let service = Service::builder("test").lookup_with("hog", (gate.clone(), started.clone()), hog);
    let service = service.build().unwrap();
    let (client, running) = (server.client().await, runtime.serve(service, &server).await);

    let mut replies = client.subscribe("replies").await.unwrap();
    for _ in 0..20 {
        let body = r#"{"params":{"n":1}}"#;
        client.publish_with_reply(subject("test", "hog"), "replies", body.into()).await.unwrap();
    }
    let mut texts = Vec::new();
    while texts.len() < 20 {
        texts.push(String::from_utf8(replies.next().await.unwrap().payload.into()).unwrap());
    }
    let count = |words| texts.iter().filter(|text| text.contains(words)).count();
    assert_eq!((count("one second"), count("the handler was not run")), (1, 19));

    // This returns only once the first handler has, and none has started after it.
    gate.wait();
    runtime.handle.spawn(async {}).await.unwrap();
    running.shutdown().await.unwrap();
    client.publish("replies", "the end".into()).await.unwrap();
    assert_eq!((&*replies.next().await.unwrap().payload, started.get()), (&b"the end"[..], 1));
}

#[tokio::test]
async fn a_handler_past_one_second_is_answered_with_an_error() {
    let server = Server::start();
    let (client, _running) =
        (server.client().await, service().0.serve(server.url()).await.unwrap());
    assert!(is_error(&call(&client, "wait", 60_000).await, "one second"));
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
    let text = "the reply is 1025 bytes, and the server takes 1024";
    let error = json!({"error": text, "code": "invalid_result"});
    assert_eq!(call(&client, "fill", 1025 - frame).await, Some(error));

    let with_lane = async |bytes| {
        request(&client, "test", "fill", json!({"params": {"n": 2000}, "_t": "y".repeat(bytes)}))
            .await
    };
    assert_eq!(with_lane(1).await.unwrap()["_t"], "y");
    assert!(is_error(&with_lane(990).await, "the server takes 1024"));
}

#[tokio::test]
async fn a_layer_reads_a_header_in_whichever_case_it_came() {
    let (sender, seen) = std::sync::mpsc::channel();
    let read = move |request: Request| {
        let names = ["traceparent", "Tenant", "tenant", "no such: name"];
        sender.send(names.map(|name| request.header(name).unwrap_or("-")).join(" ")).unwrap();
        request
    };
    let service = Service::builder("test")
        .lookup_with("echo", Counter::default(), crate::echo)
        .layer(MapRequestLayer::new(read));
    let server = Server::start();
    let _running = service.build().unwrap().serve(server.url()).await.unwrap();
    let (client, mut headers) = (server.client().await, HeaderMap::new());
    for (name, value) in [("Traceparent", "a"), ("Tenant", "b"), ("tenant", "c"), ("tenant", "d")] {
        headers.append(name, value);
    }
    client.request_with_headers(subject("test", "echo"), headers, "{}".into()).await.unwrap();
    assert_eq!(call(&client, "echo", 1).await, found(1));
    assert_eq!(Vec::from_iter(seen.try_iter()), ["a b c -", "- - - -"]);
}
