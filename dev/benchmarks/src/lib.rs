//! What the benchmarks share. Each prints a Markdown table.

pub mod builds;

use std::hint::black_box;
use std::thread;
use std::time::{Duration, Instant};

use metrics_exporter_prometheus::PrometheusBuilder;
use serde::{Deserialize, Serialize};

/// The wire's envelopes, as an author would write them for serde.
#[derive(Deserialize)]
pub struct Request<P> {
    pub params: P,
}

#[derive(Serialize)]
pub struct Reply<R> {
    pub found: bool,
    pub fields: R,
}

pub fn resident_megabytes(process: u32) -> f64 {
    testkit::resident_kib(process) as f64 * 1024.0 / 1e6
}

/// The most that has ever been resident.
pub fn peak_megabytes(process: u32) -> f64 {
    testkit::peak_kib(process) as f64 * 1024.0 / 1e6
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn table(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// Nanoseconds per call, over a burst of about 10 ms.
pub fn burst<T>(mut call: impl FnMut() -> T) -> f64 {
    let (start, mut calls) = (Instant::now(), 0);
    while start.elapsed() < Duration::from_millis(10) {
        let batch = calls / 4 + 1;
        (0..batch).for_each(|_| drop(black_box(call())));
        calls += batch;
    }
    start.elapsed().as_nanos() as f64 / f64::from(calls)
}

/// Takes two measurements in turns, and returns the pair whose ratio is the median. A shared
/// machine's speed drifts, and this way both figures come from the same moment.
pub fn side_by_side(
    rounds: usize,
    mut ours: impl FnMut() -> f64,
    mut theirs: impl FnMut() -> f64,
) -> (f64, f64) {
    let mut pairs: Vec<_> = (0..rounds).map(|_| (ours(), theirs())).collect();
    pairs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    pairs[rounds / 2]
}

/// Installs a Prometheus recorder, as a service would, with a thread for its upkeep.
pub fn install_recorder() {
    let builder = PrometheusBuilder::new().set_buckets(&[0.001, 0.01, 0.05, 0.2, 1.0]).unwrap();
    let recorder = builder.install_recorder().unwrap();
    thread::spawn(move || {
        loop {
            thread::sleep(Duration::from_millis(250));
            recorder.run_upkeep();
        }
    });
}
