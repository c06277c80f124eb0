//! One lookup's metrics.

use std::time::Duration;

use metrics::{Counter, Gauge, Histogram, Label, Unit};

const RESULTS: &str = "triggers_sdk_lookup_results_total";
const DURATION: &str = "triggers_sdk_lookup_duration_seconds";
const IN_FLIGHT: &str = "triggers_sdk_lookup_in_flight";

/// What a caller got.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    Found,
    NotFound,
    Error,
    InvalidParams,
    InvalidResult,
    Panic,
    Timeout,
    Overloaded,
    Expired,
    NoRoomForReply,
}

/// In the order of the variants of `Outcome`.
const LABELS: [&str; 10] = [
    "found",
    "not_found",
    "error",
    "invalid_params",
    "invalid_result",
    "panic",
    "timeout",
    "overloaded",
    "expired",
    "no_room_for_reply",
];

impl Outcome {
    pub(super) fn label(self) -> &'static str {
        LABELS[self as usize]
    }
}

/// The handles are taken once, so that a request looks nothing up, and every series starts at zero.
pub(super) struct Meters {
    results: [Counter; LABELS.len()],
    duration: Histogram,
    in_flight: Gauge,
}

impl Meters {
    pub(super) fn new(service: &str, lookup: &str) -> Self {
        metrics::describe_counter!(RESULTS, "Requests, by what the caller got");
        metrics::describe_histogram!(
            DURATION,
            Unit::Seconds,
            "From a request's arrival to its reply"
        );
        metrics::describe_gauge!(IN_FLIGHT, "Requests that are accepted and not yet answered");
        let names = vec![
            Label::new("service", service.to_owned()),
            Label::new("lookup", lookup.to_owned()),
        ];
        let counter = |result| {
            metrics::counter!(RESULTS, [&names[..], &[Label::new("result", result)]].concat())
        };
        Self {
            results: LABELS.map(counter),
            duration: metrics::histogram!(DURATION, names.clone()),
            in_flight: metrics::gauge!(IN_FLIGHT, names),
        }
    }

    /// Counts a request as in flight, until the guard is dropped.
    pub(super) fn accept(&self) -> InFlight {
        self.in_flight.increment(1);
        InFlight(self.in_flight.clone())
    }

    pub(super) fn record(&self, outcome: Outcome, time: Duration) {
        self.results[outcome as usize].increment(1);
        self.duration.record(time);
    }
}

pub(super) struct InFlight(Gauge);

impl Drop for InFlight {
    fn drop(&mut self) {
        self.0.decrement(1);
    }
}
