//! One lookup as its callers see it: the span, the breaker and the metrics around a request.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::{Instant, timeout_at};
use tracing::field::Empty;
use tracing::{Instrument, Span, info, info_span, warn};

use super::LOG;
use super::breaker::{Breaker, Level, Permit, Verdict};
use super::hooks::Hooks;
use super::limits::Limits;
use super::message::{Message, Unanswered};
use super::meters::{Label, Meters};
use super::transport::{Address, Transport};
use crate::declare::call_error::{CallError, CallErrorKind};
use crate::nats::Log;
use crate::nats::contain::lock;

pub(crate) struct Target {
    address: Address,
    transport: Arc<Transport>,
    breaker: Arc<Mutex<Breaker>>,
    pub(crate) limits: Limits,
    meters: Arc<Meters>,
    log: Log,
}

/// How long a call may wait.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "engine"), expect(dead_code, reason = "only a node has a budget"))]
pub(crate) enum Wait {
    Timeout,
    /// What earlier lookups have left of the budget. Running out is not this service's fault.
    RestOfBudget(Duration),
}

pub(crate) struct Called<T> {
    pub(crate) result: Result<Option<T>, CallError>,
    #[cfg_attr(not(feature = "engine"), expect(dead_code, reason = "only a node has a budget"))]
    pub(crate) waited: Duration,
    /// It spares [`Target::count`] another reading of the clock.
    pub(crate) ended: Instant,
}

impl<T> Called<T> {
    fn unsent(error: CallError) -> Self {
        Self { result: Err(error), waited: Duration::ZERO, ended: Instant::now() }
    }
}

impl Target {
    pub(super) fn new(
        address: Address,
        transport: &Arc<Transport>,
        limits: Limits,
        log: Log,
        meters: impl FnOnce(Level) -> Arc<Meters>,
    ) -> Self {
        let breaker = transport.breaker(&address, &limits);
        let level = lock(&breaker).level();
        Self {
            address,
            transport: Arc::clone(transport),
            breaker,
            limits,
            meters: meters(level),
            log,
        }
    }

    /// Whether a call would be refused now. Asking spends no probe.
    #[cfg(feature = "engine")]
    pub(crate) fn is_open(&self) -> bool {
        let breaker = lock(&self.breaker);
        breaker.level() != Level::Closed && breaker.refuses(Instant::now(), &self.limits)
    }

    pub(crate) fn count(&self, label: Label, now: Instant) {
        self.meters.count(label, now, || lock(&self.breaker).level());
    }

    /// Makes one call in a span of its own: runs the hooks, sends the request unless the breaker
    /// is open, and has `read` read the reply.
    pub(crate) async fn call<T>(
        &self,
        request: Result<Vec<u8>, CallError>,
        hooks: &Hooks,
        wait: Wait,
        read: impl FnOnce(&[u8]) -> Result<Option<T>, CallError>,
    ) -> Called<T> {
        let Address { service, lookup, .. } = &self.address;
        let span: Span = info_span!(target: LOG, "lookup_call", service, lookup, outcome = Empty);
        let message = span.in_scope(|| hooks.apply(service, lookup, request?));
        let called = match message {
            Ok(message) => self.send(message, wait, read).instrument(span.clone()).await,
            Err(error) => Called::unsent(error),
        };
        let label = match (Label::of(&called.result), wait) {
            (Label::Timeout, Wait::RestOfBudget(_)) => Label::BudgetExhausted,
            (label, _) => label,
        };
        span.record("outcome", label.as_str());
        called
    }

    /// The wait begins here, so nothing that the caller did before is charged to the service.
    async fn send<T>(
        &self,
        message: Message,
        wait: Wait,
        read: impl FnOnce(&[u8]) -> Result<Option<T>, CallError>,
    ) -> Called<T> {
        let start = Instant::now();
        let Some(permit) = self.with_breaker(|breaker| breaker.admit(start, &self.limits)) else {
            return Called::unsent(CallErrorKind::BreakerOpen.into());
        };
        let mut report = Report { target: self, permit, verdict: Verdict::None, at: start };

        let delivery = match wait {
            Wait::Timeout => self.transport.request(&self.address, message).await,
            // The box keeps this rare case from making every call's future larger.
            Wait::RestOfBudget(rest) => {
                let delivery = self.transport.request(&self.address, message);
                let delivery = Box::pin(timeout_at(start + rest, delivery)).await;
                delivery.unwrap_or_else(|_| Err(Unanswered::on_our_side(CallErrorKind::Timeout)))
            }
        };
        report.at = Instant::now();
        let result = match delivery {
            Ok(reply) => {
                let result = read(&reply);
                report.verdict = verdict_on_reply(&result);
                result
            }
            Err(Unanswered { error, is_services_fault }) => {
                report.verdict = if is_services_fault { Verdict::Down } else { Verdict::None };
                Err(error)
            }
        };
        let waited = report.at - start;
        if !matches!(Label::of(&result), Label::InvalidParams) {
            self.meters.record(waited, report.at, || lock(&self.breaker).level());
        }
        Called { result, waited, ended: report.at }
    }

    fn with_breaker<T>(&self, step: impl FnOnce(&mut Breaker) -> T) -> T {
        let mut breaker = lock(&self.breaker);
        let (before, result, after) = (breaker.level(), step(&mut breaker), breaker.level());
        if after != before {
            self.meters.show_breaker(after);
            drop(breaker);
            let (service, lookup) = (self.address.service.clone(), self.address.lookup.clone());
            self.log.write(move || match (before, after) {
                (Level::Closed, _) => warn!(target: LOG, service, lookup, "the breaker has opened"),
                (_, Level::Closed) => info!(target: LOG, service, lookup, "the breaker has closed"),
                _ => {}
            });
        }
        result
    }
}

/// The breaker is shared by every tenant and every flow. An error reply, or fields that only this
/// caller misses, show a service that is up.
fn verdict_on_reply<T>(result: &Result<Option<T>, CallError>) -> Verdict {
    match result {
        Err(error) if error.kind() == CallErrorKind::MalformedReply => Verdict::Down,
        _ => Verdict::Up,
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
