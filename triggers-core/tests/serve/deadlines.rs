//! What is true of a request after its deadline, and of the work that cannot be cancelled.

use std::collections::BTreeSet;
use std::sync::{Arc, Barrier, Mutex};
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use testkit::{Server, eventually, request};
use tokio::runtime::Handle;
use tower::layer::layer_fn;
use tower::limit::ConcurrencyLimitLayer;
use tower::timeout::TimeoutLayer;
use tower::{ServiceExt, service_fn};
use triggers_core::service::{Request, Route};
use triggers_core::{Answer, ServeOptions, Service};

use crate::gate::{Gate, hang};
use crate::{Number, call, code, found, start_call};

/// Each request that is cancelled hands its permit to one whose own deadline is just as near.
#[tokio::test(flavor = "multi_thread")]
async fn a_handler_that_was_not_run_is_never_run() {
    async fn record(ran: Arc<Mutex<BTreeSet<u64>>>, params: Number) -> Answer<Number> {
        ran.lock().unwrap().insert(params.n);
        std::future::pending().await
    }
    let (server, ran) = (Server::start(), Arc::<Mutex<BTreeSet<u64>>>::default());
    let service = Service::builder("test").lookup_with("it", Arc::clone(&ran), record);
    let service = service.layer(ConcurrencyLimitLayer::new(8)).build().unwrap();
    let (running, client) = (service.serve(server.url()).await.unwrap(), server.client().await);

    let replies = join_all((0..600).map(|n| call(&client, "it", n))).await;
    running.shutdown().await.unwrap();
    let told = |wanted| (0..).zip(&replies).filter(move |(_, reply)| code(reply) == wanted);
    assert_eq!(told("timeout").count() + told("expired").count(), 600);
    assert!(told("expired").count() > 0);
    assert!(told("expired").all(|(n, _)| !ran.lock().unwrap().contains(&n)));
}

#[tokio::test]
async fn a_layer_that_spawns_cannot_start_a_handler_late() {
    let (server, gate) = (Server::start(), Gate::new());
    let (sender, mut late_replies) = tokio::sync::mpsc::unbounded_channel();
    let (let_go, may_go) = tokio::sync::watch::channel(false);
    let spawn = layer_fn(move |route: Route| {
        let (sender, may_go) = (sender.clone(), may_go.clone());
        service_fn(move |request: Request| {
            let (route, sender, mut may_go) = (route.clone(), sender.clone(), may_go.clone());
            tokio::spawn(async move {
                may_go.changed().await.unwrap();
                let Ok(reply) = route.oneshot(request).await;
                sender.send(reply.label()).unwrap();
                reply
            })
        })
    });
    let service = gate.service().layer(spawn).build().unwrap();
    let (_running, client) = (service.serve(server.url()).await.unwrap(), server.client().await);
    let replies = join_all(["hold", "hang"].map(|lookup| call(&client, lookup, 1))).await;
    assert!(replies.iter().all(|reply| code(reply) == "expired"));

    let_go.send_replace(true);
    assert_eq!([late_replies.recv().await, late_replies.recv().await], [Some("expired"); 2]);
    assert_eq!(gate.started.get(), 0);
}

#[tokio::test]
async fn a_blocking_call_keeps_its_permit_until_it_returns() {
    let (server, gate) = (Server::start(), Gate::new());
    let service = gate.service().layer(ConcurrencyLimitLayer::new(2)).build().unwrap();
    let (_running, client) = (service.serve(server.url()).await.unwrap(), server.client().await);
    let in_process = service.call::<_, Number>("hang", &Number { n: 1 });
    let (first, second) = tokio::join!(call(&client, "hang", 1), in_process);
    assert_eq!((code(&first), second.unwrap_err().code()), ("timeout", Some("timeout")));

    let later = join_all((0..10).map(|_| call(&client, "hang", 1))).await;
    assert!(later.iter().all(|reply| code(reply) == "expired"));
    assert_eq!(gate.started.get(), 2);
    gate.open();
    assert_eq!(call(&client, "hang", 1).await, found(1));
}

#[tokio::test]
async fn a_blocking_call_keeps_its_room_even_if_a_layer_gives_up_on_it() {
    for (patience, error) in [(Duration::MAX, "timeout"), (Duration::from_millis(1), "error")] {
        let (server, gate) = (Server::start(), Gate::new());
        let service = gate.service().layer(TimeoutLayer::new(patience)).build().unwrap();
        let options = ServeOptions::default().max_bytes(150_000.try_into().unwrap());
        let _running = service.serve_with(server.url(), options).await.unwrap();
        let client = server.client().await;
        let body = json!({"params": {"n": 1}, "padding": "x".repeat(100_000)});
        let ask = async || request(&client, "test", "hang", &body).await;

        assert_eq!([code(&ask().await), code(&ask().await)], [error, "overloaded"]);
        gate.open();
        eventually("there is room again", async || code(&ask().await) != "overloaded").await;
    }
}

#[tokio::test]
async fn hung_lookups_of_any_service_leave_threads_for_a_healthy_one() {
    let (server, gate) = (Server::start(), Gate::new());
    let meet = |barrier: Arc<Barrier>, params: Number| {
        barrier.wait();
        Ok(Some(params))
    };
    let (client, mut running) = (server.client().await, Vec::new());
    for (lookup, threads) in [("first", 224), ("second", 112), ("third", 56)] {
        let service = Service::builder("test").lookup_blocking(lookup, gate.waiter(), hang);
        running.push(service.build().unwrap().serve(server.url()).await.unwrap());
        let wanted = gate.started.get() + threads;
        eventually("it has all its threads", async || {
            let _hung = Vec::from_iter((0..50).map(|_| start_call(&client, lookup, 1)));
            gate.started.get() >= wanted
        })
        .await;
    }
    let service = Service::builder("test").lookup_blocking("meet", Barrier::new(16).into(), meet);
    running.push(service.build().unwrap().serve(server.url()).await.unwrap());
    assert_eq!(join_all([1; 16].map(|n| call(&client, "meet", n))).await, [1; 16].map(found));
    assert_eq!(gate.started.get(), 224 + 112 + 56);
    Handle::current().spawn_blocking(|| "the program has threads too").await.unwrap();
}
