//! One lookup's metrics.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use metrics::{Counter, Gauge, Histogram, Label, Unit};

use crate::nats::contain::{contain, lock};

const RESULTS: &str = "triggers_sdk_lookup_results_total";
const DURATION: &str = "triggers_sdk_lookup_duration_seconds";
const IN_FLIGHT: &str = "triggers_sdk_lookup_in_flight";
const UNCONFIRMED: &str = "triggers_sdk_lookup_replies_unconfirmed_total";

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

/// A recorder may be installed late, and may forget a series that is idle, after which an old
/// handle leads nowhere. So handles are kept only this long, which under load is still enough to
/// spare most requests the search for them.
const HANDLES_LAST: Duration = Duration::from_millis(1);

/// Every method that calls the recorder contains its panics, and is for the program's runtime.
pub(super) struct Meters {
    names: Vec<Label>,
    in_flight: AtomicUsize,
    /// What the gauge was last set to.
    shown_in_flight: AtomicUsize,
    /// Requests that were shed, and that the recorder has not been told of.
    shed: AtomicUsize,
    handles: Mutex<Handles>,
}

/// Each is taken when it is first needed.
#[derive(Default)]
struct Handles {
    good_until: Option<Instant>,
    results: [Option<Counter>; LABELS.len()],
    duration: Option<Histogram>,
    in_flight: Option<Gauge>,
}

impl Meters {
    pub(super) fn new(service: &str, lookup: &str) -> Self {
        let label = |key, value: &str| Label::new(key, Arc::<str>::from(value));
        Self {
            names: vec![label("service", service), label("lookup", lookup)],
            in_flight: AtomicUsize::new(0),
            shown_in_flight: AtomicUsize::new(0),
            shed: AtomicUsize::new(0),
            handles: Mutex::default(),
        }
    }

    /// Has every series start at zero, so that its first count shows as a rise.
    pub(super) fn start_at_zero(&self) {
        contain(|| {
            describe();
            let _counters = LABELS.map(|result| self.counter(result));
            let _histogram = metrics::histogram!(DURATION, self.names.iter());
            let _gauge = metrics::gauge!(IN_FLIGHT, self.names.iter());
        });
    }

    /// Counts a request as in flight until [`end`](Self::end). It does not call the recorder.
    pub(super) fn accept(&self) {
        self.in_flight.fetch_add(1, Relaxed);
    }

    pub(super) fn show_in_flight(&self, now: Instant) {
        if self.shown_in_flight.load(Relaxed) != self.in_flight.load(Relaxed) {
            self.with_handles(now, |handles| self.set_gauge(handles));
        }
    }

    /// `result` is the outcome and how long it took, unless the request was cancelled.
    pub(super) fn end(&self, now: Instant, result: Option<(Outcome, Duration)>) {
        self.in_flight.fetch_sub(1, Relaxed);
        self.with_handles(now, |handles| {
            self.set_gauge(handles);
            if let Some((outcome, time)) = result {
                self.count(handles, outcome, time, 1);
            }
        });
    }

    /// Counts a request that was shed, without calling the recorder. It says whether that calls for
    /// a [`show_shed`](Self::show_shed), which is so unless one is still to come.
    pub(super) fn shed(&self) -> bool {
        self.shed.fetch_add(1, Relaxed) == 0
    }

    pub(super) fn show_shed(&self) {
        let requests = self.shed.swap(0, Relaxed);
        self.with_handles(Instant::now(), |handles| {
            self.count(handles, Outcome::Overloaded, Duration::ZERO, requests);
        });
    }

    fn with_handles(&self, now: Instant, record: impl FnOnce(&mut Handles)) {
        let mut handles = lock(&self.handles);
        contain(|| {
            if handles.good_until.is_none_or(|end| now > end) {
                *handles = Handles { good_until: Some(now + HANDLES_LAST), ..Handles::default() };
                describe();
            }
            record(&mut handles);
        });
    }

    /// The lock on `handles` makes the last value that is set the newest.
    fn set_gauge(&self, handles: &mut Handles) {
        let gauge = || metrics::gauge!(IN_FLIGHT, self.names.iter());
        let in_flight = self.in_flight.load(Relaxed);
        self.shown_in_flight.store(in_flight, Relaxed);
        handles.in_flight.get_or_insert_with(gauge).set(in_flight as f64);
    }

    fn count(&self, handles: &mut Handles, outcome: Outcome, time: Duration, requests: usize) {
        let counter = || self.counter(outcome.label());
        handles.results[outcome as usize].get_or_insert_with(counter).increment(requests as u64);
        let histogram = || metrics::histogram!(DURATION, self.names.iter());
        let histogram = handles.duration.get_or_insert_with(histogram);
        (0..requests).for_each(|_| histogram.record(time));
    }

    fn counter(&self, result: &'static str) -> Counter {
        metrics::counter!(RESULTS, [&self.names[..], &[Label::new("result", result)]].concat())
    }
}

fn describe() {
    metrics::describe_counter!(RESULTS, "Requests, by their reply");
    metrics::describe_histogram!(DURATION, Unit::Seconds, "From a request's arrival to its reply");
    metrics::describe_gauge!(IN_FLIGHT, "Requests that are accepted and not yet answered");
}

/// Counts replies that the server denied, or that were on their way when a connection was lost.
pub(super) fn count_unconfirmed(service: &str, replies: usize) {
    contain(|| {
        metrics::describe_counter!(UNCONFIRMED, "Replies that may not have reached the server");
        metrics::counter!(UNCONFIRMED, "service" => service.to_owned()).increment(replies as u64);
    });
}
