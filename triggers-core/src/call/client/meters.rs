//! The contract's three metrics.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

use metrics::{Counter, Gauge, Histogram, Unit};
use tokio::time::Instant;

use super::breaker::Level;
use crate::declare::call_error::{CallError, CallErrorKind};

const DURATION: &str = "triggers_v2_lookup_duration_seconds";
const RESULTS: &str = "triggers_v2_lookup_results_total";
const BREAKER: &str = "triggers_v2_lookup_breaker_state";

/// Handles are kept so that a call looks nothing up. But a handle leads nowhere once its recorder
/// has dropped an idle series, or if it was taken before there was a recorder.
const HANDLE_LIFE: Duration = Duration::from_millis(100);

/// How a call, or a node's run, ended.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "engine"), expect(dead_code, reason = "only a node has pins"))]
pub(crate) enum Label {
    Found,
    Pinned,
    NotFound,
    Error,
    InvalidParams,
    MalformedReply,
    Timeout,
    NoResponder,
    Denied,
    BreakerOpen,
    BudgetExhausted,
}

/// In the order of the variants of `Label`.
const LABELS: [&str; 11] = [
    "found",
    "pinned",
    "not_found",
    "error",
    "invalid_params",
    "malformed_reply",
    "timeout",
    "no_responder",
    "denied",
    "breaker_open",
    "budget_exhausted",
];

impl Label {
    pub(crate) fn as_str(self) -> &'static str {
        LABELS[self as usize]
    }

    pub(super) fn of<R>(result: &Result<Option<R>, CallError>) -> Self {
        match result.as_ref().map_err(CallError::kind) {
            Ok(Some(_)) => Self::Found,
            Ok(None) => Self::NotFound,
            Err(CallErrorKind::Service) => Self::Error,
            Err(CallErrorKind::InvalidParams) => Self::InvalidParams,
            Err(CallErrorKind::MalformedReply | CallErrorKind::UnexpectedFields) => {
                Self::MalformedReply
            }
            Err(CallErrorKind::Timeout) => Self::Timeout,
            Err(CallErrorKind::NoResponder) => Self::NoResponder,
            Err(CallErrorKind::Denied) => Self::Denied,
            Err(CallErrorKind::BreakerOpen) => Self::BreakerOpen,
        }
    }
}

/// One lookup's metrics.
pub(super) struct Meters {
    names: [metrics::Label; 2],
    handles: RwLock<Handles>,
}

struct Handles {
    taken: Instant,
    duration: Histogram,
    breaker: Gauge,
    results: [Counter; LABELS.len()],
}

impl Meters {
    pub(super) fn new(service: &str, lookup: &str, level: Level) -> Self {
        let label = |key, name: &str| metrics::Label::new(key, Arc::<str>::from(name));
        let names = [label("service", service), label("lookup", lookup)];
        Self { handles: RwLock::new(Handles::take(&names, level, Instant::now())), names }
    }

    pub(super) fn count(&self, label: Label, now: Instant, level: impl FnOnce() -> Level) {
        self.fresh_handles(now, level).results[label as usize].increment(1);
    }

    pub(super) fn record(&self, waited: Duration, now: Instant, level: impl FnOnce() -> Level) {
        self.fresh_handles(now, level).duration.record(waited);
    }

    pub(super) fn show_breaker(&self, level: Level) {
        self.handles().breaker.set(level as u8);
    }

    fn fresh_handles(
        &self,
        now: Instant,
        level: impl FnOnce() -> Level,
    ) -> RwLockReadGuard<'_, Handles> {
        let handles = self.handles();
        if now < handles.taken + HANDLE_LIFE {
            return handles;
        }
        drop(handles);
        let fresh = Handles::take(&self.names, level(), now);
        *self.handles.write().unwrap_or_else(PoisonError::into_inner) = fresh;
        self.handles()
    }

    fn handles(&self) -> RwLockReadGuard<'_, Handles> {
        self.handles.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Handles {
    fn take(names: &[metrics::Label; 2], level: Level, now: Instant) -> Self {
        metrics::describe_histogram!(
            DURATION,
            Unit::Seconds,
            "How long a call waited for its reply"
        );
        metrics::describe_counter!(RESULTS, "Calls and runs of lookup nodes, by how they ended");
        metrics::describe_gauge!(BREAKER, "0 is closed, 1 is half open and 2 is open");
        let counter = |result: &'static str| {
            let [service, lookup] = names.clone();
            let labels = vec![service, lookup, metrics::Label::new("result", result)];
            let counter = metrics::counter!(RESULTS, labels);
            // This shows the recorder that the series is in use, so it outlives the handle.
            counter.increment(0);
            counter
        };
        let breaker = metrics::gauge!(BREAKER, names.iter());
        breaker.set(level as u8);
        let duration = metrics::histogram!(DURATION, names.iter());
        Self { taken: now, duration, breaker, results: LABELS.map(counter) }
    }
}
