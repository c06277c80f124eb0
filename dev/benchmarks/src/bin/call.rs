//! The lookup node, with every check on and a Prometheus recorder, against plain callers.

use std::fs::{self, DirEntry};
use std::io;
use std::process::{self, Command};
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::Subject;
use benchmarks::{burst, install_recorder, median, resident_megabytes, table};
use futures_util::future::join_all;
use futures_util::{FutureExt, StreamExt, stream};
use serde_json::json;
use testkit::{Peer, Process, Server, go_program, stdout};
use tokio::runtime::{Builder, Runtime};
use triggers_core::engine::{Binding, Engine, Limits, Node, NodeSpec, Outcome, Pins, Record};
use triggers_core::nats::{ConnectOptions, subject};
use triggers_core::{Client, Lookup, LookupParams, LookupResult, Manifest};

const IN_FLIGHT: usize = 64;
const ROUNDS: usize = 7;
const ROUND: Duration = Duration::from_millis(600);

struct Caller {
    engine: Engine,
    node: Node,
}

impl Caller {
    async fn new(url: &str, service: &str, tenant: Binding, [timeout, trip]: [&str; 2]) -> Self {
        let limits = Limits::from_vars([
            ("TRIGGERS_LOOKUP_TIMEOUT_MS", timeout),
            ("TRIGGERS_LOOKUP_BREAKER_TRIP", trip),
        ])
        .unwrap();
        let engine = Engine::connect(url, ConnectOptions::new(), limits).await.unwrap();
        let manifest: Manifest =
            serde_json::from_str(include_str!("../../../../examples/presence.manifest.json"))
                .unwrap();
        let params = &[("player_id", Binding::field("player_id")), ("tenant_id", tenant)];
        let spec = NodeSpec {
            id: "check",
            service,
            declaration: &manifest.runtime_lookups[0],
            lookup_ref: "presence",
            params,
        };
        Self { node: engine.node(spec).unwrap(), engine }
    }

    async fn call(&self, record: &mut Record, pins: &mut Pins) -> Outcome {
        self.node.run(record, &mut self.engine.attempt(), pins).await
    }
}

fn record() -> Record {
    serde_json::from_value(json!({"player_id": "ada", "tenant_id": "eu"})).unwrap()
}

fn by_field() -> Binding {
    Binding::field("tenant_id")
}

#[derive(Clone, Copy)]
struct Round {
    calls_a_second: f64,
    /// Of the caller's process. It is not measured for Go.
    cpu_micros_a_call: Option<f64>,
}

/// The time that this process's threads have run for. Linux only.
fn cpu_time() -> Duration {
    let of_thread = |thread: io::Result<DirEntry>| {
        let stat = fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
        Some(Duration::from_nanos(stat.split(' ').next()?.parse().ok()?))
    };
    fs::read_dir("/proc/self/task").unwrap().filter_map(of_thread).sum()
}

/// Runs tasks that each call until their deadline and give their count.
async fn rate<F: Future<Output = u32> + Send + 'static>(task: impl Fn(Instant) -> F) -> Round {
    let (start, cpu_before) = (Instant::now(), cpu_time());
    let counts = join_all((0..IN_FLIGHT).map(|_| tokio::spawn(task(start + ROUND)))).await;
    let calls = f64::from(counts.into_iter().map(Result::unwrap).sum::<u32>());
    Round {
        calls_a_second: calls / start.elapsed().as_secs_f64(),
        cpu_micros_a_call: Some((cpu_time() - cpu_before).as_secs_f64() * 1e6 / calls),
    }
}

async fn node_rate(url: &str, tenant: Binding) -> Round {
    let caller = Arc::new(Caller::new(url, "players", tenant, ["1000", "5"]).await);
    rate(|end| {
        let (caller, mut record, mut calls) = (Arc::clone(&caller), record(), 0);
        async move {
            while Instant::now() < end {
                assert_eq!(caller.call(&mut record, &mut Pins::default()).await, Outcome::Found);
                calls += 1;
            }
            calls
        }
    })
    .await
}

async fn typed_rate(url: &str) -> Round {
    #[derive(LookupParams)]
    #[manifest(callable)]
    struct Player {
        player_id: String,
        tenant_id: String,
    }
    #[derive(LookupResult)]
    #[manifest(callable)]
    struct Presence {
        is_active: bool,
        last_site: Option<String>,
    }
    const PRESENCE: Lookup<Player, Presence> = Lookup::new("presence");

    let limits = Limits::default().with_timeout(Duration::from_secs(1)).unwrap();
    let client = Client::connect(url, ConnectOptions::new(), limits).await.unwrap();
    rate(|end| {
        let (client, mut calls) = (client.clone(), 0);
        let player = Player { player_id: "ada".to_owned(), tenant_id: "eu".to_owned() };
        async move {
            while Instant::now() < end {
                assert!(
                    client.call("players", PRESENCE, &player).await.unwrap().unwrap().is_active
                );
                calls += 1;
            }
            calls
        }
    })
    .await
}

async fn plain_rate(url: &str) -> Round {
    let (client, subject) =
        (async_nats::connect(url).await.unwrap(), Subject::from(subject("players", "presence")));
    rate(|end| {
        let (client, subject, mut calls) = (client.clone(), subject.clone(), 0);
        async move {
            while Instant::now() < end {
                client
                    .request(
                        subject.clone(),
                        r#"{"params":{"player_id":"ada","tenant_id":"eu"}}"#.into(),
                    )
                    .await
                    .unwrap();
                calls += 1;
            }
            calls
        }
    })
    .await
}

fn throughput(url: &str, one_thread: &Runtime) {
    let (threads, go) =
        (Builder::new_multi_thread().enable_all().build().unwrap(), go_program("dev/go/caller"));
    let go = |threads: &str| {
        let calls_a_second = stdout(Command::new(&go).env("GOMAXPROCS", threads).args([
            url,
            &IN_FLIGHT.to_string(),
            &ROUND.as_millis().to_string(),
        ]))
        .trim()
        .parse()
        .unwrap();
        Round { calls_a_second, cpu_micros_a_call: None }
    };
    let columns = [
        "caller's threads",
        "caller",
        "calls a second",
        "against `request`",
        "against Go",
        "CPU a call",
    ];
    table("Calls a second at 64 in flight", &columns);
    let callers = ["node", "node with CEL", "`Client::call`", "async-nats's `request`", "Go"];
    for (name, runtime, go_threads) in [("one", one_thread, "1"), ("one a core", &threads, "")] {
        let round = |_| {
            [
                runtime.block_on(node_rate(url, by_field())),
                runtime
                    .block_on(node_rate(url, Binding::cel("tenant_id == '' ? 'eu' : tenant_id"))),
                runtime.block_on(typed_rate(url)),
                runtime.block_on(plain_rate(url)),
                go(go_threads),
            ]
        };
        let rounds: Vec<[Round; 5]> = (0..ROUNDS).map(round).collect();
        for (column, caller) in callers.iter().enumerate() {
            let rate = median(rounds.iter().map(|round| round[column].calls_a_second).collect());
            let [to_plain, to_go] = [3, 4].map(|other| {
                let ratio =
                    |round: &[Round; 5]| round[column].calls_a_second / round[other].calls_a_second;
                median(rounds.iter().map(ratio).collect())
            });
            let cpu: Option<_> =
                rounds.iter().map(|round| round[column].cpu_micros_a_call).collect();
            let cpu = cpu.map_or_else(String::new, |cpu| format!("{:.2} µs", median(cpu)));
            println!("| {name} | {caller} | {rate:.0} | {to_plain:.2}x | {to_go:.2}x | {cpu} |");
        }
    }
}

async fn without_a_request(url: &str) {
    table("Answers that need no request", &["answer", "time"]);
    for (service, label) in [("nobody", "breaker_open"), ("players", "pinned")] {
        let (caller, mut record, mut pins) =
            (Caller::new(url, service, by_field(), ["1000", "1"]).await, record(), Pins::default());
        let _first = caller.call(&mut record, &mut pins).await;
        let mut again = || {
            assert_eq!(caller.call(&mut record, &mut pins).now_or_never().unwrap().label(), label)
        };
        println!("| {label} | {:.0} ns |", median((0..51).map(|_| burst(&mut again)).collect()));
    }
}

async fn unanswered(server: &Server) {
    let silent = server.client().await;
    let requests = silent.subscribe(subject("silent", "presence")).await.unwrap();
    tokio::spawn(requests.count());
    let caller = Caller::new(&server.url(), "silent", by_field(), ["20", "1000000000"]).await;
    table("Calls that time out, or are cancelled after 5 ms", &["after", "pending", "resident"]);
    for round in 1..=5 {
        let call = async |n: u64| {
            tokio::time::timeout(
                Duration::from_millis(5 + n % 2 * 100),
                caller.call(&mut record(), &mut Pins::default()),
            )
            .await
        };
        stream::iter(0..100_000).for_each_concurrent(1000, |n| call(n).map(drop)).await;
        println!(
            "| {round}00,000 calls | {} | {:.1} MB |",
            caller.engine.pending(),
            resident_megabytes(process::id())
        );
    }
}

fn main() {
    install_recorder();
    let (server, runtime) =
        (Server::start(), Builder::new_current_thread().enable_all().build().unwrap());
    let _responder = Process::serving(&mut Peer::Rust.command("presence"), &server.url());
    runtime.block_on(unanswered(&server));
    runtime.block_on(without_a_request(&server.url()));
    throughput(&server.url(), &runtime);
}
