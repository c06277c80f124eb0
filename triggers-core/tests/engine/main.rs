//! The calling side: time on a paused clock, and the rest against a real nats-server.

mod bindings;
mod client;
mod flow_node;
mod golden;
mod in_process;
mod limits;
mod links;
mod meters;
mod over_nats;
mod pins;
mod replies;
mod runtimes;
mod time;
mod traces;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use testkit::Server;
use triggers_core::engine::{Binding, Engine, Limits, Node, NodeSpec, Outcome, Pins, Record};
use triggers_core::manifest::Declaration;
use triggers_core::nats::{ConnectOptions, subject};
use triggers_core::{
    Answer, CallError, Client, Lookup, LookupError, LookupParams, LookupResult, Service,
};

#[derive(LookupParams)]
#[manifest(callable)]
struct Ask {
    what: String,
    ms: u64,
}

#[derive(Debug, PartialEq, LookupResult)]
#[manifest(callable)]
struct Told {
    call: usize,
    note: Option<String>,
}

const ASK: Lookup<Ask, Told> = Lookup::new("ask");

/// The service `test`, whose lookup `ask` waits `ms` and then does `what` it is told.
struct Fixture {
    service: Service,
    calls: Arc<AtomicUsize>,
    engine: Engine,
}

impl Fixture {
    fn new(vars: &[(&str, &str)]) -> Self {
        async fn ask(calls: Arc<AtomicUsize>, Ask { what, ms }: Ask) -> Answer<Told> {
            let call = calls.fetch_add(1, Ordering::SeqCst) + 1;
            tokio::time::sleep(Duration::from_millis(ms)).await;
            match &*what {
                "absent" => Ok(None),
                "error" => Err(LookupError::public("no such tenant")),
                "sold out" => Err(LookupError::coded("sold_out", format!("\"{ms}\""))),
                _ => Ok(Some(Told { call, note: (what == "note").then_some(what) })),
            }
        }
        let calls = Arc::default();
        let service =
            Service::builder("test").lookup_with("ask", Arc::clone(&calls), ask).build().unwrap();
        Self { engine: Engine::in_process([service.clone()], limits(vars)), service, calls }
    }

    fn node(&self, id: &str) -> Node {
        self.node_in(&self.engine, "test", id)
    }

    fn node_in(&self, engine: &Engine, service: &str, id: &str) -> Node {
        node(engine, service, id, self.service.manifest().lookup("ask").unwrap())
    }

    /// Runs a new node, in an execution of its own.
    async fn ask(&self, what: &str, ms: u64) -> Outcome {
        run(&self.engine, &self.node("n"), json!({"what": what, "ms": ms})).await.0
    }

    fn calls(&self) -> usize {
        self.calls.load(Ordering::SeqCst)
    }
}

/// Limits from variables that are named without their `TRIGGERS_LOOKUP_`.
fn limits(vars: &[(&str, &str)]) -> Limits {
    Limits::from_vars(vars.iter().map(|(name, value)| (format!("TRIGGERS_LOOKUP_{name}"), value)))
        .unwrap()
}

/// An engine with the longest timeout, so that a busy machine does not fail a test.
async fn connect(server: &Server, vars: &[(&str, &str)]) -> Engine {
    let limits = limits(&[&[("TIMEOUT_MS", "1000"), ("ATTEMPT_BUDGET_MS", "1000")], vars].concat());
    Engine::connect(server.url(), ConnectOptions::new(), limits).await.unwrap()
}

/// A client with the longest timeout, unless `vars` gives another.
async fn connect_client(url: &str, vars: &[(&str, &str)]) -> Client {
    let limits = limits(&[&[("TIMEOUT_MS", "1000")], vars].concat());
    Client::connect(url, ConnectOptions::new(), limits).await.unwrap()
}

async fn ask(client: &Client, what: &str, ms: u64) -> Result<Option<Told>, CallError> {
    client.call("test", ASK, &Ask { what: what.to_owned(), ms }).await
}

/// A subscription to `service`'s lookup `ask`, which the server is known to have.
async fn silent_responder(server: &Server, service: &str) -> async_nats::Subscriber {
    let client = server.client().await;
    let requests = client.subscribe(subject(service, "ask")).await.unwrap();
    client.request("round.trip", "".into()).await.unwrap_err();
    requests
}

/// A node that binds each param to the field of that name, and has its id as its `lookup_ref`.
fn node(engine: &Engine, service: &str, id: &str, declaration: &Declaration) -> Node {
    let params: Vec<_> = declaration
        .params
        .iter()
        .map(|param| (&*param.name, Binding::field(&param.name)))
        .collect();
    engine.node(NodeSpec { id, service, declaration, lookup_ref: id, params: &params }).unwrap()
}

fn record(fields: Value) -> Record {
    serde_json::from_value(fields).unwrap()
}

/// The outcome, and the record afterwards.
async fn run(engine: &Engine, node: &Node, fields: Value) -> (Outcome, Value) {
    let mut record = record(fields);
    (node.run(&mut record, &mut engine.attempt(), &mut Pins::default()).await, record.into())
}
