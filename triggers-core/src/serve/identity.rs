//! One lookup's names, and its log.

use std::collections::HashMap;
use std::mem::{self, Discriminant};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tracing::Span;
use tracing::field::Empty;

use super::failure::Failure;
use super::long_polls::IN_A_ROW;
use crate::nats::allowance::Allowance;
use crate::nats::contain::{contain, lock};

pub(super) struct Identity {
    pub(super) service: String,
    pub(super) name: String,
    /// Each kind of failure has its own allowance, so a flood of one hides no other.
    allowances: Mutex<HashMap<Discriminant<Failure>, Allowance>>,
}

impl Identity {
    pub(super) fn new(service: &str, name: &str) -> Self {
        Self { service: service.to_owned(), name: name.to_owned(), allowances: Mutex::default() }
    }

    pub(super) fn new_span(&self) -> Span {
        let (service, lookup) = (&*self.service, &*self.name);
        let span = contain(|| tracing::info_span!("lookup", service, lookup, outcome = Empty));
        span.unwrap_or_else(Span::none)
    }

    /// What writes the line about a failure, unless there have been too many. A request that has no
    /// `span` gets one then, so that nothing here calls the program's subscriber.
    pub(super) fn line(
        self: &Arc<Self>,
        failure: Failure,
        span: Option<&Span>,
    ) -> Option<impl FnOnce() + Send + use<>> {
        let kind = mem::discriminant(&failure);
        let skipped = lock(&self.allowances).entry(kind).or_default().spend(Instant::now())?;
        let (lookup, span) = (Arc::clone(self), span.cloned());
        Some(move || {
            let span = span.unwrap_or_else(|| {
                let span = lookup.new_span();
                span.record("outcome", failure.outcome().label());
                span
            });
            span.in_scope(|| lookup.write(&failure, skipped));
        })
    }

    fn write(&self, failure: &Failure, skipped: u64) {
        let (service, lookup) = (&*self.service, &*self.name);
        let suppressed = (skipped > 0).then_some(skipped);
        // As `str` fields, a handler's line breaks are escaped and cannot forge a log line.
        match failure {
            Failure::Refused { text, code } => {
                let error = &**text;
                tracing::warn!(service, lookup, error, code, suppressed, "the request was refused");
            }
            Failure::Failed(error) => {
                let error = error.as_str();
                tracing::error!(service, lookup, error, suppressed, "the handler failed");
            }
            Failure::Panicked(panic) => {
                tracing::error!(service, lookup, panic, suppressed, "the handler panicked");
            }
            Failure::Unsendable(_) | Failure::AnotherLookupsReply => {
                tracing::error!(service, lookup, suppressed, "{}", failure.public_text());
            }
            _ => tracing::warn!(service, lookup, suppressed, "{}", failure.public_text()),
        }
    }

    pub(super) fn warn_of_blocking(&self, time: Duration) {
        contain(|| {
            tracing::warn!(
                service = self.service,
                lookup = self.name,
                "the handler kept its thread {IN_A_ROW} times in a row, last for {} ms, which \
                 holds up its runtime; if it blocks, register it with `lookup_blocking`",
                time.as_millis()
            );
        });
    }
}
