//! The ways in which a call fails: what the caller is told, and what is logged.

use std::borrow::Cow;
use std::collections::HashMap;
use std::mem::{self, Discriminant};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use crate::allowance::Allowance;
use crate::answer::LookupError;
use crate::wire::{ReplyError, RequestError};

pub(super) enum Failure {
    BadRequest(RequestError),
    Handler(LookupError),
    Panicked(String),
    TimedOut,
    Unsendable(ReplyError),
    Oversized { bytes: usize, limit: usize },
    Overloaded,
    Expired,
    NoReplySubject,
}

impl Failure {
    /// The text of the error reply. It holds no param's value and nothing that a handler wrote,
    /// unless its author asked for that.
    pub(super) fn public_text(&self) -> Cow<'_, str> {
        match self {
            Self::BadRequest(error) => error.to_string().into(),
            Self::Unsendable(error) => error.to_string().into(),
            Self::Handler(error) => error.public_text().unwrap_or(HANDLER_FAILED).into(),
            Self::Oversized { bytes, limit } => {
                format!("the reply is {bytes} bytes, and the server takes {limit}").into()
            }
            Self::Overloaded => "the service is overloaded; the handler was not run".into(),
            Self::Expired => {
                "the request waited longer than any caller does; the handler was not run".into()
            }
            Self::NoReplySubject => {
                "the request has no reply subject; the handler was not run".into()
            }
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
            Failure::Handler(error) if error.public_text().is_some() => tracing::warn!(
                service,
                lookup,
                error = error.to_string(),
                suppressed,
                "the handler refused the request"
            ),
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
