//! Serving through a real nats-server, against the Go peer and hand-written Rust. The server, the
//! load and the responder are three processes.
//!
//! An argument picks one part: `wait`, `ready`, `block`, `overload`, or `soak`, which takes ten
//! minutes and runs only when it is named. `target` is the first three rows of `wait` alone.
//!
//! A Rust responder is on the system's allocator, unless its row says mimalloc.

mod load;
mod memory;
mod responders;

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use benchmarks::{median, resident_megabytes, table};
use testkit::{Process, Server, benchmark, go_program};

use self::load::Load;

const ROUNDS: usize = 5;
const ROUND: Duration = Duration::from_millis(700);

fn start(responder: &str, server: &Server) -> Process {
    static GO: LazyLock<PathBuf> = LazyLock::new(|| go_program("dev/go/responder"));
    static ON_MIMALLOC: LazyLock<PathBuf> = LazyLock::new(|| benchmark("serve-on-mimalloc"));
    let (program, responder) = match responder.strip_suffix(", mimalloc") {
        Some(responder) => (ON_MIMALLOC.clone(), responder),
        None if responder == "Go" => (GO.clone(), responder),
        None => (env::current_exe().unwrap(), responder),
    };
    Process::serving(Command::new(program).arg(responder), &server.url())
}

#[derive(Clone, Copy)]
enum Pace {
    InFlight(usize),
    PerSecond(f64),
}

struct Sample {
    cpu_micros: f64,
    rate: f64,
    p50: f64,
    p99: f64,
    megabytes: f64,
}

async fn measure(server: &Server, responder: &str, load: &Load, pace: Pace) -> Sample {
    let (client, process) = (server.client().await, start(responder, server));
    let run = async |time| match pace {
        Pace::InFlight(count) => load.closed(&client, count, Instant::now() + time).await,
        Pace::PerSecond(rate) => load.open(&client, rate, Instant::now() + time).await,
    };
    // Until then, a process is still asking the kernel for memory.
    run(ROUND / 2).await;
    let (cpu, start) = (process.cpu_time(), Instant::now());
    let mut outcome = run(ROUND).await;
    let (cpu, elapsed) = (process.cpu_time() - cpu, start.elapsed());
    assert_eq!(outcome.errors, 0);
    let count = outcome.latencies.len() as f64;
    Sample {
        cpu_micros: cpu.as_secs_f64() * 1e6 / count,
        rate: count / elapsed.as_secs_f64(),
        p50: outcome.micros_at(50),
        p99: outcome.micros_at(99),
        megabytes: resident_megabytes(process.id()),
    }
}

/// Measures the responders in turns, prints a row for each, and gives Go's rate.
async fn compare(server: &Server, lookup: &str, pace: Pace, responders: &[&str]) -> f64 {
    let mut samples = Vec::from_iter(responders.iter().map(|_| Vec::new()));
    for _ in 0..ROUNDS {
        for (responder, samples) in responders.iter().zip(&mut samples) {
            samples.push(measure(server, responder, &Load::for_a_player(lookup), pace).await);
        }
    }
    let mut load = match pace {
        Pace::InFlight(count) => format!("{count} in flight"),
        Pace::PerSecond(rate) => format!("open, {rate:.0} a second"),
    };
    let mut gos_rate = 0.0;
    for (responder, samples) in responders.iter().zip(samples) {
        let of = |figure: fn(&Sample) -> f64| median(samples.iter().map(figure).collect());
        println!(
            "| {} | {responder} | {:.2} µs | {:.0} | {:.0} µs | {:.0} µs | {:.1} MB |",
            std::mem::take(&mut load),
            of(|sample| sample.cpu_micros),
            of(|sample| sample.rate),
            of(|sample| sample.p50),
            of(|sample| sample.p99),
            of(|sample| sample.megabytes),
        );
        if *responder == "Go" {
            gos_rate = of(|sample| sample.rate);
        }
    }
    gos_rate
}

fn heading(title: &str) {
    table(
        title,
        &["load", "responder", "CPU a request", "requests a second", "p50", "p99", "resident"],
    );
}

#[tokio::main(flavor = "current_thread")]
async fn bench(only: Option<&str>) {
    let server = Server::start();
    let wanted = |name| only.is_none_or(|only| only == name);
    let main = &["triggers, mimalloc", "triggers", "Go"];
    if only == Some("target") {
        heading("A handler that waits for another task");
        compare(&server, "wait", Pace::InFlight(64), main).await;
    }
    if wanted("wait") {
        heading("A handler that waits for another task");
        let others =
            ["by hand, mimalloc", "by hand", "triggers, logging", "triggers, 1,000 lookups"];
        let all = [&main[..], &others].concat();
        let mut gos_peak = compare(&server, "wait", Pace::InFlight(64), &all).await;
        compare(&server, "wait", Pace::InFlight(1), main).await;
        gos_peak = gos_peak.max(compare(&server, "wait", Pace::InFlight(512), main).await);
        compare(&server, "wait", Pace::PerSecond(gos_peak / 2.0), main).await;
    }
    if wanted("ready") {
        heading("A handler that is ready at once");
        compare(&server, "ready", Pace::InFlight(64), &[&main[..], &["by hand"]].concat()).await;
        compare(&server, "ready", Pace::InFlight(1), main).await;
        compare(&server, "ready", Pace::InFlight(512), main).await;
    }
    if wanted("block") {
        let (time, most) = (responders::BLOCKS_FOR, 64.0 / responders::BLOCKS_FOR.as_secs_f64());
        heading(&format!("A handler that blocks for {time:?}, which allows {most} a second"));
        compare(&server, "block", Pace::InFlight(64), main).await;
    }
    if wanted("overload") {
        memory::overload(&server).await;
        memory::neighbour(&server).await;
    }
    if only == Some("soak") {
        memory::soak(&server).await;
    }
}

fn main() {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [responder, flag, url] if flag == "--serve" => responders::run(responder, url),
        only => bench(only.first().map(String::as_str)),
    }
}
