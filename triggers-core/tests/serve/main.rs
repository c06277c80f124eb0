//! Serving, against a real nats-server. These tests order events and count them; they do not time.

mod connecting;
mod handlers;
mod lifecycle;
mod overload;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use async_nats::Client;
use serde_json::{Value, json};
use testkit::eventually;
use tokio::task::JoinHandle;
use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(LookupParams, LookupResult)]
struct Number {
    n: u64,
}

#[derive(Clone, Default)]
struct Counter(Arc<AtomicUsize>);

impl Counter {
    fn add(&self) {
        self.0.fetch_add(1, Ordering::SeqCst);
    }

    fn get(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }

    async fn reaches(&self, count: usize) {
        eventually("enough handlers have started", async || self.get() >= count).await;
    }
}

async fn echo(started: Counter, params: Number) -> Answer<Number> {
    started.add();
    Ok(Some(params))
}

async fn wait(started: Counter, millis: Number) -> Answer<Number> {
    started.add();
    tokio::time::sleep(Duration::from_millis(millis.n)).await;
    Ok(Some(millis))
}

async fn block(started: Counter, millis: Number) -> Answer<Number> {
    started.add();
    std::thread::sleep(Duration::from_millis(millis.n));
    Ok(Some(millis))
}

/// The service `test`, and the count of its handlers' starts.
fn service() -> (Service, Counter) {
    let started = Counter::default();
    let builder = Service::builder("test")
        .lookup_with("echo", started.clone(), echo)
        .lookup_with("wait", started.clone(), wait)
        .lookup_with("block", started.clone(), block);
    (builder.build().unwrap(), started)
}

async fn call(client: &Client, lookup: &str, n: u64) -> Option<Value> {
    testkit::request(client, "test", lookup, json!({"params": {"n": n}})).await
}

fn start_call(client: &Client, lookup: &'static str, n: u64) -> JoinHandle<Option<Value>> {
    let client = client.clone();
    tokio::spawn(async move { call(&client, lookup, n).await })
}

fn found(n: u64) -> Option<Value> {
    Some(json!({"found": true, "fields": {"n": n}}))
}

fn is_error(reply: &Option<Value>, words: &str) -> bool {
    reply
        .as_ref()
        .and_then(|reply| reply["error"].as_str())
        .is_some_and(|text| text.contains(words))
}
