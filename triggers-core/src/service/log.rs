//! The ways in which a call fails: what the caller is told, and what is logged.

use std::borrow::Cow;
use std::collections::HashMap;
use std::mem::{self, Discriminant};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::answer::LookupError;
use crate::wire::{ReplyError, RequestError};

pub(super) enum Failure {
    BadRequest(RequestError),
    Handler(LookupError),
    Panicked(String),
    TimedOut,
    Unsendable(ReplyError),
}

impl Failure {
    /// The text of the error reply. It holds no param's value and nothing that a handler wrote,
    /// unless its author asked for that.
    pub(super) fn public_text(&self) -> Cow<'_, str> {
        match self {
            Self::BadRequest(error) => error.to_string().into(),
            Self::Unsendable(error) => error.to_string().into(),
            Self::Handler(error) => error.public_text().unwrap_or(HANDLER_FAILED).into(),
            Self::Panicked(_) => HANDLER_FAILED.into(),
            Self::TimedOut => "the handler did not answer within its bound of one second".into(),
        }
    }
}

const HANDLER_FAILED: &str = "the handler failed; the service's log has the cause";

/// One lookup's log. Each kind of failure has its own allowance, so a flood of one hides no other.
pub(super) struct FailureLog {
    service: String,
    lookup: String,
    allowances: Mutex<HashMap<Discriminant<Failure>, Allowance>>,
}

impl FailureLog {
    pub(super) fn new(service: &str, lookup: &str) -> Self {
        Self {
            service: service.to_owned(),
            lookup: lookup.to_owned(),
            allowances: Mutex::default(),
        }
    }

    pub(super) fn lookup(&self) -> &str {
        &self.lookup
    }

    pub(super) fn record(&self, failure: &Failure) {
        let mut allowances = self.allowances.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(skipped) =
            allowances.entry(mem::discriminant(failure)).or_default().spend(Instant::now())
        else {
            return;
        };
        drop(allowances);

        let (service, lookup) = (&*self.service, &*self.lookup);
        let suppressed = (skipped > 0).then_some(skipped);
        // As `str` fields, a handler's line breaks are escaped and cannot forge a log line.
        match failure {
            Failure::Handler(error) => tracing::error!(
                service,
                lookup,
                error = error.to_string(),
                suppressed,
                "the handler failed"
            ),
            Failure::Panicked(panic) => {
                tracing::error!(service, lookup, panic, suppressed, "the handler panicked")
            }
            Failure::Unsendable(error) => tracing::error!(service, lookup, suppressed, "{error}"),
            _ => tracing::warn!(service, lookup, suppressed, "{}", failure.public_text()),
        }
    }
}

/// Lets through a few log lines a second, and counts the rest.
#[derive(Default)]
pub(super) struct Allowance {
    window_end: Option<Instant>,
    spent: u32,
    skipped: u64,
}

impl Allowance {
    const LINES_PER_SECOND: u32 = 10;

    /// If a line may be written now, how many were skipped since the last.
    pub(super) fn spend(&mut self, now: Instant) -> Option<u64> {
        if self.window_end.is_none_or(|end| now >= end) {
            (self.window_end, self.spent) = (Some(now + Duration::from_secs(1)), 0);
        }
        if self.spent == Self::LINES_PER_SECOND {
            self.skipped += 1;
            return None;
        }
        self.spent += 1;
        Some(mem::take(&mut self.skipped))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_line_counts_those_that_were_skipped() {
        let (mut allowance, start) = (Allowance::default(), Instant::now());
        assert_eq!((0..1000).filter_map(|_| allowance.spend(start)).count(), 10);
        assert_eq!(allowance.spend(start + Duration::from_secs(1)), Some(990));
    }
}
