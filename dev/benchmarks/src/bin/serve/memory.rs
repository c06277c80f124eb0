//! Our responder's memory: under overload, with large messages, and over a long mixed load.

use std::time::{Duration, Instant};

use benchmarks::{peak_megabytes, resident_megabytes, table};
use futures_util::future::join_all;
use testkit::Server;

use crate::load::Load;
use crate::start;

pub async fn overload(server: &Server) {
    table("Past the bounds", &["load", "replies", "errors", "most resident"]);
    let client = server.client().await;
    for (name, load, in_flight, seconds) in [
        ("30,000 in flight on a 100 ms handler", Load::of_work(100, 5), 30_000, 4),
        ("2,000 requests at once, each for a 1 MB reply", Load::of_work(0, 1_000_000), 2000, 0),
    ] {
        let process = start("triggers", server);
        let end = Instant::now() + Duration::from_secs(seconds);
        let outcome = load.closed(&client, in_flight, end).await;
        let (replies, peak) = (outcome.latencies.len(), peak_megabytes(process.id()));
        println!("| {name} | {replies} | {} | {peak:.1} MB |", outcome.errors);
    }
}

/// Each large request is a megabyte of lanes, all of which are copied onto its reply.
pub async fn neighbour(server: &Server) {
    table(
        "Beside 100 requests a second of 1 MB each",
        &["replies", "errors", "p50", "p99", "most resident"],
    );
    let (flooder, client, process) =
        (server.client().await, server.client().await, start("triggers", server));
    let lanes = r#","_":0"#.repeat(170_000);
    let flood = Load::new("work", format!(r#"{{"params":{{"ms":0,"bytes":0}}{lanes}}}"#));
    let (other, end) = (Load::for_a_player("ready"), Instant::now() + Duration::from_secs(3));
    let (_, mut outcome) =
        tokio::join!(flood.open(&flooder, 100.0, end), other.open(&client, 100.0, end));
    let (replies, errors) = (outcome.latencies.len(), outcome.errors);
    let (p50, p99, peak) =
        (outcome.micros_at(50), outcome.micros_at(99), peak_megabytes(process.id()));
    println!("| {replies} | {errors} | {p50:.0} µs | {p99:.0} µs | {peak:.1} MB |");
}

pub async fn soak(server: &Server) {
    let (client, process) = (server.client().await, start("triggers", server));
    let with_lane =
        format!(r#"{{"params":{{"ms":5,"bytes":5}},"_lane":"{}"}}"#, "x".repeat(50_000));
    let steady = [
        (Load::for_a_player("ready"), 1000.0),
        (Load::for_a_player("wait"), 1000.0),
        (Load::for_a_player("block"), 200.0),
        (Load::of_work(300, 2000), 100.0),
        (Load::of_work(0, 500_000), 5.0),
        (Load::of_work(60_000, 0), 20.0),
        (Load::new("work", with_lane), 20.0),
        (Load::new("ready", r#"{"params":{"player_id":7}}"#), 100.0),
    ];
    table("Ten minutes of mixed load", &["after", "requests", "resident"]);
    let mut requests = 0;
    for minute in 1..=10 {
        let (start, minute_long) = (Instant::now(), Duration::from_secs(60));
        let burst = async {
            let (load, end) = (Load::for_a_player("wait"), start + Duration::from_secs(1));
            load.closed(&client, 2000, end).await
        };
        let steady = join_all(
            steady.iter().map(|(load, rate)| load.open(&client, *rate, start + minute_long)),
        );
        let (burst, steady) = tokio::join!(burst, steady);
        requests +=
            steady.iter().chain([&burst]).map(|outcome| outcome.latencies.len()).sum::<usize>();
        println!("| {minute} min | {requests} | {:.1} MB |", resident_megabytes(process.id()));
    }
}
