use async_nats::HeaderMap;
use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::future::join_all;
use serde_json::{Value, json};
use testkit::{Server, eventually, request};
use triggers_core::nats::subject;
use triggers_core::service::Running;
use triggers_core::{LookupResult, ServeOptions, Service};

use crate::gate::{Gate, Waiter, hold};
use crate::program::Program;
use crate::{Counter, Number, call, found, is_error, start_call};

fn count(replies: &[Option<Value>], words: &str) -> usize {
    replies.iter().filter(|reply| is_error(reply, words)).count()
}

/// Its `hang` keeps its room until the gate opens, however long the test takes.
async fn serve(gate: &Gate, options: ServeOptions) -> (Server, Running, async_nats::Client) {
    let (server, service) = (Server::start(), gate.service().build().unwrap());
    let running = service.serve_with(server.url(), options).await.unwrap();
    let client = server.client().await;
    (server, running, client)
}

fn max_requests(count: usize) -> ServeOptions {
    ServeOptions::default().max_requests(count.try_into().unwrap())
}

fn max_bytes(bytes: usize) -> ServeOptions {
    ServeOptions::default().max_bytes(bytes.try_into().unwrap())
}

#[tokio::test]
async fn ten_times_the_bound_is_shed_and_the_next_call_succeeds() {
    let gate = Gate::new();
    let (_server, _running, client) = serve(&gate, max_requests(50)).await;
    let _accepted = Vec::from_iter((0..50).map(|_| start_call(&client, "hang", 1)));
    gate.started.reaches(50).await;
    let excess = join_all((0..450).map(|_| call(&client, "hang", 1))).await;
    assert_eq!((count(&excess, "overloaded"), gate.started.get()), (450, 50));
    gate.open();
    eventually("there is room again", async || call(&client, "hang", 1).await == found(1)).await;
}

#[tokio::test]
async fn the_bytes_that_requests_hold_are_bounded_too() {
    let gate = Gate::new();
    let (_server, _running, client) = serve(&gate, max_bytes(350_000)).await;
    let body = json!({"params": {"n": 1}, "padding": "x".repeat(100_000), "_t": 1}).to_string();
    let replies = join_all((0..30).map(|_| request(&client, "test", "hang", &body))).await;
    assert_eq!((count(&replies, "overloaded"), gate.started.get()), (27, 3));
    assert!(replies.iter().all(|reply| reply.as_ref().unwrap()["_t"] == 1));
    assert_eq!(call(&client, "echo", 1).await, found(1));

    let headers =
        HeaderMap::from_iter([("padding".parse().unwrap(), "x".repeat(100_000).parse().unwrap())]);
    let reply = client.request_with_headers(subject("test", "hang"), headers, "{}".into()).await;
    assert!(str::from_utf8(&reply.unwrap().payload).unwrap().contains("overloaded"));
}

#[tokio::test]
async fn a_flood_of_one_lookup_does_not_shed_its_neighbour() {
    let gate = Gate::new();
    let (_server, _running, client) = serve(&gate, max_requests(30)).await;
    let _flood = Vec::from_iter((0..300).map(|_| start_call(&client, "hang", 1)));
    gate.started.reaches(30).await;
    assert_eq!(join_all([1; 10].map(|n| call(&client, "echo", n))).await, [1; 10].map(found));
    assert!(is_error(&call(&client, "hang", 0).await, "overloaded"));
}

/// If the connection's thread searched them for lanes, their errors would come first.
#[tokio::test]
async fn requests_that_are_full_of_lanes_hold_up_no_other() {
    let gate = Gate::new();
    let (_server, _running, client) = serve(&gate, max_bytes(1000)).await;
    let mut replies = client.subscribe("replies").await.unwrap();
    let lanes = r#","_":0"#.repeat(150_000);
    let [full, plain] = [&lanes, ""].map(|lanes| format!(r#"{{"params":{{"n":1}}{lanes}}}"#));
    for (lookup, body) in [[("hold", &full); 6].as_slice(), &[("echo", &plain)]].concat() {
        client
            .publish_with_reply(subject("test", lookup), "replies", body.clone().into())
            .await
            .unwrap();
    }
    let replies: Vec<_> = replies.by_ref().take(7).map(|reply| reply.payload).collect().await;
    let has_its_lanes = |reply: &&Bytes| reply.ends_with(format!("{lanes}}}").as_bytes());
    assert_eq!(replies.iter().filter(has_its_lanes).count(), 6);
    assert!(has_its_lanes(&&replies[6]));
}

/// The `serve` benchmark shows the memory.
#[tokio::test]
async fn replies_are_bounded_too_and_each_request_still_gets_one() {
    #[derive(LookupResult)]
    struct Text {
        text: String,
    }
    let fill = |(waiter, released): (Waiter, Counter), params: Number| async move {
        let text = "x".repeat(params.n as usize);
        hold(waiter, params).await?;
        released.add();
        Ok(Some(Text { text }))
    };
    let (server, gate, released) = (Server::start(), Gate::new(), Counter::default());
    let service =
        Service::builder("test").lookup_with("fill", (gate.waiter(), released.clone()), fill);
    let options = ServeOptions::default().max_bytes(1_000_000.try_into().unwrap());
    let _running = service.build().unwrap().serve_with(server.url(), options).await.unwrap();

    let client = server.client().await;
    let replies = join_all((0..100).map(|_| start_call(&client, "fill", 200_000)));
    gate.started.reaches(100).await;
    // While the server reads nothing, only the socket's own buffers can take replies.
    server.process().signal("STOP");
    gate.open();
    released.reaches(100).await;
    server.process().signal("CONT");

    let replies: Vec<_> = replies.await.into_iter().map(Result::unwrap).collect();
    assert!(replies.iter().all(Option::is_some));
    let sent = replies.iter().flatten().filter(|reply| reply["found"] == true).count();
    assert!(sent > 0 && count(&replies, "no room for its reply") > 0, "{sent}");
}

/// The runtime has one worker, which is held until every request is in its queue.
#[tokio::test]
async fn a_small_request_does_not_wait_behind_large_ones() {
    let (server, runtime, (service, _)) = (Server::start(), Program::start(1), crate::service());
    let (client, url) = (server.client().await, server.url());
    let serve = async move { service.serve_with(url, max_bytes(400_000)).await };
    let _running = runtime.handle.spawn(serve).await.unwrap().unwrap();
    let (release, is_held) = std::sync::mpsc::channel::<()>();
    let (held, holds) = tokio::sync::oneshot::channel();
    runtime.handle.spawn(async move { (held.send(()), is_held.recv()) });
    holds.await.unwrap();

    let mut replies = client.subscribe("replies").await.unwrap();
    let large = json!({"params": {"n": 1}, "padding": "x".repeat(20_000)});
    for body in [[&large; 10].as_slice(), &[&json!({"params": {"n": 2}})]].concat() {
        let body = body.to_string().into();
        client.publish_with_reply(subject("test", "echo"), "replies", body).await.unwrap();
    }
    // A request that is past the bounds needs no worker, so its error shows that all have come.
    let marker = json!({"padding": "x".repeat(500_000)});
    assert!(is_error(&request(&client, "test", "echo", marker).await, "overloaded"));
    drop(release);
    assert_eq!(replies.next().await.unwrap().payload, r#"{"found":true,"fields":{"n":2}}"#);
}
