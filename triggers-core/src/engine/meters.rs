//! The contract's three metrics.

use metrics::{
    Counter, Gauge, Histogram, Unit, counter, describe_counter, describe_gauge, describe_histogram,
    gauge, histogram,
};

use super::outcome::Outcome;

const DURATION: &str = "triggers_v2_lookup_duration_seconds";
const RESULTS: &str = "triggers_v2_lookup_results_total";
const BREAKER: &str = "triggers_v2_lookup_breaker_state";

/// One lookup's handles, taken once so that a run looks nothing up.
pub(super) struct Meters {
    pub(super) duration: Histogram,
    pub(super) breaker: Gauge,
    results: [Counter; Outcome::LABELS.len()],
}

impl Meters {
    pub(super) fn new(service: &str, lookup: &str) -> Self {
        describe_histogram!(
            DURATION,
            Unit::Seconds,
            "How long a node waited for a lookup that it called"
        );
        describe_counter!(RESULTS, "Runs of lookup nodes, by how they ended");
        describe_gauge!(BREAKER, "0 is closed, 1 is half open and 2 is open");
        let labels = [("service", service.to_owned()), ("lookup", lookup.to_owned())];
        let result = |result: &str| {
            counter!(
                RESULTS,
                &[labels[0].clone(), labels[1].clone(), ("result", result.to_owned())]
            )
        };
        Self {
            duration: histogram!(DURATION, &labels),
            breaker: gauge!(BREAKER, &labels),
            results: Outcome::LABELS.map(result),
        }
    }

    pub(super) fn count(&self, outcome: &Outcome) {
        self.results[outcome.index()].increment(1);
    }
}
