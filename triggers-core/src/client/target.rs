//! One lookup as its callers see it: the breaker, the timeout and the metrics around a request.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::breaker::{Breaker, Level, Permit, Verdict};
use super::limits::Limits;
use super::meters::{Label, Meters};
use super::transport::{Address, Transport, lock};
use crate::call_error::{CallError, CallErrorKind};

pub(crate) struct Target {
    address: Address,
    transport: Arc<Transport>,
    breaker: Arc<Mutex<Breaker>>,
    pub(crate) limits: Limits,
    meters: Meters,
}

/// How long a call may wait.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "engine"), expect(dead_code, reason = "only a node has a budget"))]
pub(crate) enum Wait {
    Timeout,
    /// An attempt's whole budget, which is shorter than the timeout.
    WholeBudget(Duration),
    /// What earlier lookups have left of the budget. Running out is not this service's fault.
    RestOfBudget(Duration),
}

pub(crate) struct Called<T> {
    pub(crate) result: Result<Option<T>, CallError>,
    #[cfg_attr(not(feature = "engine"), expect(dead_code, reason = "only a node has a budget"))]
    pub(crate) waited: Duration,
}

impl Target {
    pub(crate) fn new(
        service: &str,
        lookup: &str,
        transport: &Arc<Transport>,
        limits: Limits,
    ) -> Self {
        let address = Address::new(service, lookup);
        let (breaker, meters) = (transport.breaker(&address), Meters::new(service, lookup));
        meters.breaker.set(lock(&breaker).level() as u8);
        Self { address, transport: Arc::clone(transport), breaker, limits, meters }
    }

    /// Whether a call would be refused now. Asking spends no probe.
    #[cfg(feature = "engine")]
    pub(crate) fn is_open(&self) -> bool {
        let breaker = lock(&self.breaker);
        breaker.level() != Level::Closed && breaker.refuses(Instant::now(), &self.limits)
    }

    pub(crate) fn count(&self, label: Label) {
        self.meters.results[label as usize].increment(1);
    }

    /// Sends `request` unless the breaker is open, and has `read` read the reply. The wait begins
    /// here, so nothing that the caller did before is charged to the service.
    pub(crate) async fn call<T>(
        &self,
        request: Vec<u8>,
        wait: Wait,
        read: impl FnOnce(&[u8]) -> Result<Option<T>, CallError>,
    ) -> Called<T> {
        let start = Instant::now();
        let Some(permit) = self.with_breaker(|breaker| breaker.admit(start, &self.limits)) else {
            return Called {
                result: Err(CallErrorKind::BreakerOpen.into()),
                waited: Duration::ZERO,
            };
        };
        let mut report = Report { target: self, permit, verdict: Verdict::None, at: start };

        let reply = self.transport.request(&self.address, request, start + self.limits.timeout());
        let reply = match wait {
            Wait::Timeout => reply.await,
            Wait::WholeBudget(wait) | Wait::RestOfBudget(wait) => timeout_at(start + wait, reply)
                .await
                .unwrap_or_else(|_| Err(CallErrorKind::Timeout.into())),
        };
        report.at = Instant::now();
        let (result, waited) = (reply.and_then(|reply| read(&reply)), report.at - start);
        report.verdict = verdict(&result, wait);
        if !matches!(&result, Err(error) if error.kind() == CallErrorKind::InvalidParams) {
            self.meters.duration.record(waited);
        }
        Called { result, waited }
    }

    fn with_breaker<T>(&self, step: impl FnOnce(&mut Breaker) -> T) -> T {
        let mut breaker = lock(&self.breaker);
        let (before, result, after) = (breaker.level(), step(&mut breaker), breaker.level());
        if after != before {
            self.meters.breaker.set(after as u8);
            drop(breaker);
            let Address { service, lookup, .. } = &self.address;
            match (before, after) {
                (Level::Closed, _) => tracing::warn!(service, lookup, "the breaker has opened"),
                (_, Level::Closed) => tracing::info!(service, lookup, "the breaker has closed"),
                _ => {}
            }
        }
        result
    }
}

/// The breaker is shared by every tenant and every flow, so it counts only what would have failed
/// for any of them. An error reply, or fields that only this caller misses, show a service that is
/// up.
fn verdict<T>(result: &Result<Option<T>, CallError>, wait: Wait) -> Verdict {
    match result.as_ref().map_err(CallError::kind) {
        Ok(_) | Err(CallErrorKind::Service | CallErrorKind::UnexpectedFields) => Verdict::Up,
        Err(CallErrorKind::Timeout) if matches!(wait, Wait::RestOfBudget(_)) => Verdict::None,
        Err(
            CallErrorKind::Timeout | CallErrorKind::NoResponder | CallErrorKind::MalformedReply,
        ) => Verdict::Down,
        Err(CallErrorKind::InvalidParams | CallErrorKind::Denied | CallErrorKind::BreakerOpen) => {
            Verdict::None
        }
    }
}

/// Tells the breaker how a call ended, even if its future is dropped.
struct Report<'a> {
    target: &'a Target,
    permit: Permit,
    verdict: Verdict,
    at: Instant,
}

impl Drop for Report<'_> {
    fn drop(&mut self) {
        let Self { target, permit, verdict, at } = *self;
        target.with_breaker(|breaker| breaker.record(permit, verdict, at, &target.limits));
    }
}
