use futures_util::future::join_all;
use serde_json::{Value, json};
use testkit::{Server, request};
use triggers_core::service::ServeOptions;

use crate::{call, found, is_error, service, start_call};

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
    assert_eq!(call(&client, "echo", 1).await, found(1));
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
async fn work_that_has_waited_a_second_is_never_started() {
    let server = Server::start();
    let (client, (service, started)) = (server.client().await, service());
    let _running = service.serve(server.url()).await.unwrap();

    let threads = 2 * std::thread::available_parallelism().unwrap().get();
    let replies = join_all((0..10 * threads).map(|_| call(&client, "block", 1500))).await;
    assert_eq!((started.get(), count(&replies, "waited longer")), (threads, 9 * threads));
}

#[tokio::test]
async fn a_new_call_is_served_ahead_of_a_stale_backlog() {
    let server = Server::start();
    let (client, (service, started)) = (server.client().await, service());
    let _running = service.serve(server.url()).await.unwrap();

    let threads = 2 * std::thread::available_parallelism().unwrap().get();
    let backlog = Vec::from_iter((0..200 * threads).map(|_| start_call(&client, "block", 50)));
    started.reaches(4 * threads).await;
    assert_eq!(call(&client, "block", 0).await, found(0));
    assert!(backlog.iter().filter(|call| !call.is_finished()).count() > 100 * threads);
}
