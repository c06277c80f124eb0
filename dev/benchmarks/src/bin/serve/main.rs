//! Serving through a real nats-server: the examples, against their peers and hand-written Rust.
//! The server, the load and the responder are three processes.

mod baselines;
mod load;

use std::env;
use std::process::Command;
use std::time::{Duration, Instant};

use async_nats::Client;
use benchmarks::{median, resident_megabytes, table};
use testkit::{Peer, Process, Server};
use triggers_core::nats::subject;

use self::load::Load;

const ROUNDS: usize = 9;
const ROUND: Duration = Duration::from_millis(800);

const RESPONDERS: [&str; 5] =
    ["triggers", "Go", "Rust, a task a request", "Rust, bare echo", "Python"];

fn start(responder: &str, service: &str, url: &str) -> Process {
    let with = |program, argument: &str| {
        let mut command = Command::new(program);
        command.arg(argument);
        command
    };
    let mut command = match responder {
        "triggers" => Peer::Rust.command(service),
        "Python" => Peer::Python.command(service),
        "Go" => Peer::Go.command(service),
        "Rust, bare echo" => with(env::current_exe().unwrap(), "echo"),
        _ => with(env::current_exe().unwrap(), "task"),
    };
    Process::serving(&mut command, url)
}

fn presence(in_flight: usize) -> Load {
    Load {
        subject: subject("players", "presence").into(),
        body: r#"{"params":{"player_id":"ada","tenant_id":"eu"}}"#,
        in_flight,
    }
}

fn sleeping(responder: &str, ms_body: &'static str, in_flight: usize) -> Load {
    let service = if responder == "Go" { "conformance_go" } else { "conformance_rust" };
    Load { subject: subject(service, "conformance_sleep").into(), body: ms_body, in_flight }
}

/// CPU per request in µs, requests a second, p99 in µs and resident MB.
async fn measure(client: &Client, process: &Process, load: &Load) -> [f64; 4] {
    let warm = Instant::now() + ROUND / 10;
    load.run(client, |_, now| now < warm).await;
    let (cpu, start) = (process.cpu_time(), Instant::now());
    let mut outcome = load.run(client, |_, now| now < start + ROUND).await;
    let (cpu, elapsed, count) =
        (process.cpu_time() - cpu, start.elapsed(), outcome.latencies.len());
    assert_eq!(outcome.errors, 0);
    let p99 = outcome.latencies.select_nth_unstable(count * 99 / 100).1.as_secs_f64();
    [
        cpu.as_secs_f64() * 1e6 / count as f64,
        count as f64 / elapsed.as_secs_f64(),
        p99 * 1e6,
        resident_megabytes(process.id()),
    ]
}

async fn compare(
    server: &Server,
    title: &str,
    responders: &[&str],
    service: &str,
    load: impl Fn(&str) -> Load,
) {
    let client = server.client().await;
    let mut samples = vec![Vec::new(); responders.len()];
    for _ in 0..ROUNDS {
        for (responder, samples) in responders.iter().zip(&mut samples) {
            samples.push(
                measure(&client, &start(responder, service, &server.url()), &load(responder)).await,
            );
        }
    }
    table(title, &["responder", "CPU a request", "requests a second", "p99", "resident"]);
    for (responder, samples) in responders.iter().zip(samples) {
        let [cpu, rate, p99, resident] = [0, 1, 2, 3]
            .map(|column| median(samples.iter().map(|sample| sample[column]).collect()));
        println!("| {responder} | {cpu:.2} µs | {rate:.0} | {p99:.0} µs | {resident:.1} MB |");
    }
}

async fn memory(server: &Server) {
    let client = server.client().await;
    table("Resident memory at 64 in flight", &["after", "resident"]);
    let process = start("triggers", "presence", &server.url());
    for millions in 1..=10 {
        assert_eq!(presence(64).run(&client, |sent, _| sent < 1_000_000).await.errors, 0);
        if [1, 5, 10].contains(&millions) {
            println!(
                "| {millions} million requests | {:.1} MB |",
                resident_megabytes(process.id())
            );
        }
    }
}

async fn overload(server: &Server) {
    let client = server.client().await;
    // 8,192 places that are each held for 100 ms make 82,000 requests a second.
    table("Overload: 30,000 in flight on a 100 ms handler", &["after", "shed", "resident"]);
    let process = start("triggers", "conformance", &server.url());
    let load = |in_flight| sleeping("triggers", r#"{"params":{"ms":100}}"#, in_flight);
    for millions in 1..=4 {
        let outcome = load(30_000).run(&client, |sent, _| sent < 1_000_000).await;
        println!(
            "| {millions} million requests | {}% | {:.1} MB |",
            outcome.errors * 100 / outcome.latencies.len(),
            resident_megabytes(process.id())
        );
    }
    println!(
        "| the next 64 | {} | {:.1} MB |",
        load(64).run(&client, |_, _| false).await.errors,
        resident_megabytes(process.id())
    );
}

#[tokio::main(flavor = "current_thread")]
async fn bench(only: Option<&str>) {
    let server = Server::start();
    let wanted = |name| only.is_none_or(|only| only == name);
    for (name, in_flight, responders) in
        [("64", 64, &RESPONDERS[..]), ("1", 1, &RESPONDERS[..2]), ("512", 512, &RESPONDERS[..2])]
    {
        if wanted(name) {
            compare(
                &server,
                &format!("presence, {in_flight} in flight"),
                responders,
                "presence",
                |_| presence(in_flight),
            )
            .await;
        }
    }
    for in_flight in [64, 512].into_iter().filter(|_| wanted("wait")) {
        let load = |responder: &str| sleeping(responder, r#"{"params":{"ms":1}}"#, in_flight);
        compare(
            &server,
            &format!("A handler that awaits 1 ms, {in_flight} in flight"),
            &RESPONDERS[..3],
            "conformance",
            load,
        )
        .await;
    }
    if wanted("memory") {
        memory(&server).await;
    }
    if wanted("overload") {
        overload(&server).await;
    }
}

fn main() {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [baseline, flag, url] if flag == "--serve" => baselines::run(baseline, url),
        only => bench(only.first().map(String::as_str)),
    }
}
