//! Serving, against a real nats-server. These tests order events and count them; they do not time.

mod confirming;
mod connecting;
mod deadlines;
mod gate;
mod handlers;
mod lifecycle;
mod moving;
mod observing;
mod overload;
mod program;
mod programs_code;
mod security;

use std::env;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use async_nats::Client;
use serde_json::{Value, json};
use testkit::{Server, eventually};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::task::JoinHandle;
use triggers_core::nats::{ConnectOptions, Event};
use triggers_core::{Answer, LookupParams, LookupResult, Service};

#[derive(Debug, PartialEq, LookupParams, LookupResult)]
#[manifest(callable)]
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

fn block(started: Counter, millis: Number) -> Answer<Number> {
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
        .lookup_blocking("block", started.clone(), block);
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

/// Callers that call without a pause, and count what they get.
struct Load {
    is_done: Arc<AtomicBool>,
    callers: Vec<JoinHandle<(usize, Vec<String>)>>,
}

impl Load {
    /// `call` is given a lookup, and says what went wrong if anything did.
    fn start<Fut: Future<Output = Result<(), String>> + Send>(
        callers: usize,
        call: impl Fn(&'static str) -> Fut + Clone + Send + 'static,
    ) -> Self {
        let is_done = Arc::new(AtomicBool::new(false));
        let spawn = |caller: usize| {
            let (call, is_done) = (call.clone(), Arc::clone(&is_done));
            tokio::spawn(async move {
                let (mut answered, mut failures) = (0, Vec::new());
                while !is_done.load(Ordering::Relaxed) {
                    match call(if caller.is_multiple_of(4) { "wait" } else { "echo" }).await {
                        Ok(()) => answered += 1,
                        Err(failure) => failures.push(failure),
                    }
                }
                (answered, failures)
            })
        };
        Self { callers: (0..callers).map(spawn).collect(), is_done }
    }

    fn from_client(client: &Client, callers: usize) -> Self {
        let client = client.clone();
        Self::start(callers, move |lookup| {
            let client = client.clone();
            async move {
                let reply = call(&client, lookup, 2).await;
                if reply == found(2) { Ok(()) } else { Err(format!("{reply:?}")) }
            }
        })
    }

    /// Asserts that no call failed, and that each ran a handler once.
    async fn finish(self, started: &Counter) {
        self.is_done.store(true, Ordering::Relaxed);
        let mut answered = 0;
        for caller in self.callers {
            let (count, failures) = caller.await.unwrap();
            assert!(
                failures.is_empty(),
                "{} calls failed, first with {}",
                failures.len(),
                failures[0]
            );
            answered += count;
        }
        assert_eq!(answered, started.get());
    }
}

fn is_error(reply: &Option<Value>, words: &str) -> bool {
    reply
        .as_ref()
        .and_then(|reply| reply["error"].as_str())
        .is_some_and(|text| text.contains(words))
}

/// The code of an error reply, or nothing.
fn code(reply: &Option<Value>) -> &str {
    reply.as_ref().and_then(|reply| reply["code"].as_str()).unwrap_or_default()
}

/// For a test that sets one of the process's globals. At first this runs `test` again in a process
/// of its own, asserts that it passed there, and returns false.
fn is_in_own_process(test: &str) -> bool {
    if env::var_os("IS_IN_OWN_PROCESS").is_some() {
        return true;
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", test]).env("IS_IN_OWN_PROCESS", "1").env("RUST_BACKTRACE", "0");
    let output = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(output.contains("ok. 1 passed"), "{output}");
    false
}

/// The options with an event callback, and the events that it gets.
fn with_events(options: ConnectOptions) -> (ConnectOptions, UnboundedReceiver<Event>) {
    let (sender, events) = unbounded_channel();
    let options = options.event_callback(move |event| {
        let _test_has_ended = sender.send(event);
        std::future::ready(())
    });
    (options, events)
}

fn as_user(server: &Server, credentials: &str) -> String {
    server.url().replace("://", &format!("://{credentials}@"))
}
