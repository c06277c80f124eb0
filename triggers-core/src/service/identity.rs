//! One lookup's names, and its log.

use std::collections::HashMap;
use std::mem::{self, Discriminant};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::failure::Failure;
use crate::allowance::Allowance;

pub(super) struct Identity {
    pub(super) service: String,
    pub(super) name: String,
    /// Each kind of failure has its own allowance, so a flood of one hides no other.
    allowances: Mutex<HashMap<Discriminant<Failure>, Allowance>>,
    has_blocked: AtomicBool,
}

impl Identity {
    pub(super) fn new(service: &str, name: &str) -> Self {
        Self {
            service: service.to_owned(),
            name: name.to_owned(),
            allowances: Mutex::default(),
            has_blocked: AtomicBool::new(false),
        }
    }

    pub(super) fn log(&self, failure: &Failure) {
        let mut allowances = self.allowances.lock().unwrap_or_else(PoisonError::into_inner);
        let allowance = allowances.entry(mem::discriminant(failure)).or_default();
        let Some(skipped) = allowance.spend(Instant::now()) else { return };
        drop(allowances);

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

    /// Warns, the first time only, that an `async` handler has kept its thread for `time`.
    pub(super) fn warn_of_blocking(&self, time: Duration) {
        if !self.has_blocked.swap(true, Ordering::Relaxed) {
            tracing::warn!(
                service = self.service,
                lookup = self.name,
                "the handler ran for {} ms without yielding, which holds up its runtime; if it \
                 blocks, register it with `lookup_blocking`",
                time.as_millis()
            );
        }
    }
}
