use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};
use testkit::{Server, eventually, request};
use tokio::sync::Barrier;
use triggers_core::{LookupResult, ServeOptions, Service};

use crate::{Counter, Number, call, found, is_error, service, start_call};

fn count(replies: &[Option<Value>], words: &str) -> usize {
    replies.iter().filter(|reply| is_error(reply, words)).count()
}

#[tokio::test]
async fn ten_times_the_bound_is_shed_and_the_next_call_succeeds() {
    let server = Server::start();
    let (client, (service, started)) = (server.client().await, service());
    let options = ServeOptions::default().max_requests(50.try_into().unwrap());
    let _running = service.serve_with(server.url(), options).await.unwrap();

    let accepted = Vec::from_iter((0..50).map(|_| start_call(&client, "wait", 60_000)));
    started.reaches(50).await;
    let excess = join_all((0..450).map(|_| call(&client, "wait", 60_000))).await;
    assert_eq!((count(&excess, "overloaded"), started.get()), (450, 50));
    join_all(accepted).await;
    eventually("there is room again", async || call(&client, "wait", 1).await == found(1)).await;
}

#[tokio::test]
async fn the_bytes_that_requests_hold_are_bounded_too() {
    let server = Server::start();
    let (client, (service, started)) = (server.client().await, service());
    let options = ServeOptions::default().max_bytes(350_000.try_into().unwrap());
    let _running = service.serve_with(server.url(), options).await.unwrap();

    let body =
        json!({"params": {"n": 60_000}, "padding": "x".repeat(100_000), "_t": 1}).to_string();
    let replies = join_all((0..30).map(|_| request(&client, "test", "wait", &body))).await;
    assert_eq!((count(&replies, "overloaded"), started.get()), (27, 3));
    assert!(replies.iter().all(|reply| reply.as_ref().unwrap()["_t"] == 1));
    assert_eq!(call(&client, "echo", 1).await, found(1));
}

#[tokio::test]
async fn a_flood_of_one_lookup_does_not_shed_its_neighbour() {
    let server = Server::start();
    let (client, (service, started)) = (server.client().await, service());
    let options = ServeOptions::default().max_requests(30.try_into().unwrap());
    let _running = service.serve_with(server.url(), options).await.unwrap();

    let _flood = Vec::from_iter((0..300).map(|_| start_call(&client, "wait", 60_000)));
    started.reaches(30).await;
    assert_eq!(join_all([1; 10].map(|n| call(&client, "echo", n))).await, [1; 10].map(found));
    assert!(is_error(&call(&client, "wait", 0).await, "overloaded"));
}

/// The `serve` benchmark shows the memory.
#[tokio::test]
async fn replies_are_bounded_too_and_each_request_still_gets_one() {
    #[derive(LookupResult)]
    struct Text {
        text: String,
    }
    let fill = |(all, released): (Arc<Barrier>, Counter), params: Number| async move {
        all.wait().await;
        released.add();
        Ok(Some(Text { text: "x".repeat(params.n as usize) }))
    };
    let (server, all, released) =
        (Server::start(), Arc::new(Barrier::new(101)), Counter::default());
    let service =
        Service::builder("test").lookup_with("fill", (Arc::clone(&all), released.clone()), fill);
    let options = ServeOptions::default().max_bytes(1_000_000.try_into().unwrap());
    let _running = service.build().unwrap().serve_with(server.url(), options).await.unwrap();

    let client = server.client().await;
    let replies = join_all((0..100).map(|_| start_call(&client, "fill", 200_000)));
    tokio::time::sleep(Duration::from_millis(100)).await;
    // While the server reads nothing, only the socket's own buffers can take replies.
    server.process().signal("STOP");
    tokio::spawn(async move { all.wait().await });
    released.reaches(100).await;
    server.process().signal("CONT");

    let replies: Vec<_> = replies.await.into_iter().map(Result::unwrap).collect();
    assert!(replies.iter().all(Option::is_some));
    let sent = replies.iter().flatten().filter(|reply| reply["found"] == true).count();
    assert!(sent > 0 && count(&replies, "no room for its reply") > 0, "{sent}");
}
