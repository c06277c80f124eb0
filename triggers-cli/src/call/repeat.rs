//! `--repeat`: what a handler costs, against the timeout.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroU64};
use std::time::Duration;

use indicatif::ProgressBar;
use triggers_core::engine::{Degraded, Limits, LimitsError, Outcome, Port};

use super::{Caller, failed, millis, timeout};
use crate::report::{Finding, Report, Severity};

/// Waits as long as a handler may run, and never opens the breaker, so that every call is timed.
pub(super) fn patient_limits() -> Result<Limits, LimitsError> {
    let second = Duration::from_secs(1);
    let limits = Limits::default().with_timeout(second)?.with_attempt_budget(second)?;
    Ok(limits.with_breaker_trip(NonZeroU64::MAX))
}

/// Each call is judged by `limits`, as an engine would have judged it.
pub(super) async fn run(caller: &Caller, calls: NonZeroU32, limits: Limits) -> Report {
    let (mut latencies, mut results) = (Vec::new(), BTreeMap::new());
    let (mut streak, mut longest_streak) = (0, 0);
    // It draws only on a terminal.
    let progress = ProgressBar::new(calls.get().into());
    for _ in 0..calls.get() {
        let (outcome, _, latency) = caller.call().await;
        if !matches!(outcome, Outcome::InvalidParams(_) | Outcome::Degraded(Degraded::NoResponder))
        {
            latencies.push(latency);
        }
        let is_late = latency > timeout(limits);
        streak = if is_late { streak + 1 } else { 0 };
        longest_streak = streak.max(longest_streak);
        let outcome = if is_late { Outcome::Degraded(Degraded::Timeout) } else { outcome };
        results.entry(outcome.label()).or_insert((0_u32, outcome)).0 += 1;
        progress.inc(1);
    }
    progress.finish_and_clear();

    let mut report = Report::default();
    report.row(["calls", &calls.to_string()]);
    report.set("calls", calls);
    for (label, (count, outcome)) in &results {
        report.row([*label, &count.to_string()]);
        if outcome.port() == Port::Failed {
            let share = format!("{count} of {calls} calls left by `failed`: ");
            report.findings.push(failed(outcome, &share));
        }
    }
    report.set(
        "results",
        results.iter().map(|(label, (count, _))| (label, count)).collect::<BTreeMap<_, _>>(),
    );

    latencies.sort_unstable();
    for (name, percent) in [("p50", 50), ("p99", 99), ("max", 100)] {
        let latency = (latencies.len() * percent)
            .div_ceil(100)
            .checked_sub(1)
            .map(|rank| millis(latencies[rank]));
        report.row([
            name,
            &latency.map_or("none answered".to_owned(), |latency| format!("{latency:.2} ms")),
        ]);
        report.set(&format!("{name}_ms"), latency);
    }
    let share =
        results.get("timeout").map_or(0.0, |(count, _)| f64::from(*count) / f64::from(calls.get()));
    report.row([format!("over {} ms", millis(timeout(limits))), format!("{:.2}%", share * 100.0)]);
    report.set("over_timeout_share", share);
    report.set("timeout_ms", timeout(limits).as_millis());
    if longest_streak >= limits.breaker_trip() {
        let message = format!(
            "{longest_streak} calls in a row were over the timeout, which opens an engine's \
             breaker for every flow and tenant"
        );
        report.findings.push(Finding::new(Severity::Warning, "lookup_breaker_open", message));
    }
    report
}
