//! What the benchmarks share. Each prints a Markdown table.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is in a workspace")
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

/// The median of each of two measurements, taken in turns so that drift touches both alike.
pub fn side_by_side(rounds: usize, mut ours: impl FnMut() -> f64, mut theirs: impl FnMut() -> f64) -> (f64, f64) {
    let (ours, theirs) = (0..rounds).map(|_| (ours(), theirs())).unzip();
    (median(ours), median(theirs))
}
