//! The contract's three metrics.

use metrics::{Counter, Gauge, Histogram, Unit};

use crate::call_error::{CallError, CallErrorKind};

const DURATION: &str = "triggers_v2_lookup_duration_seconds";
const RESULTS: &str = "triggers_v2_lookup_results_total";
const BREAKER: &str = "triggers_v2_lookup_breaker_state";

/// How a call, or a node's run, ended.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(feature = "engine"),
    expect(dead_code, reason = "only a node has pins and a budget")
)]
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
pub(crate) const LABELS: [&str; 11] = [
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

/// One lookup's handles, taken once so that a call looks nothing up.
pub(super) struct Meters {
    pub(super) duration: Histogram,
    pub(super) breaker: Gauge,
    pub(super) results: [Counter; LABELS.len()],
}

impl Meters {
    pub(super) fn new(service: &str, lookup: &str) -> Self {
        metrics::describe_histogram!(
            DURATION,
            Unit::Seconds,
            "How long a call waited for its reply"
        );
        metrics::describe_counter!(RESULTS, "Calls and runs of lookup nodes, by how they ended");
        metrics::describe_gauge!(BREAKER, "0 is closed, 1 is half open and 2 is open");
        let names = [("service", service.to_owned()), ("lookup", lookup.to_owned())];
        let counter = |result: &str| {
            let [service, lookup] = names.clone();
            metrics::counter!(RESULTS, &[service, lookup, ("result", result.to_owned())])
        };
        Self {
            duration: metrics::histogram!(DURATION, &names),
            breaker: metrics::gauge!(BREAKER, &names),
            results: LABELS.map(counter),
        }
    }
}
