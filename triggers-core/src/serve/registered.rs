//! One lookup of a service, and how it answers in process.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Once};
use std::time::Instant;

use async_nats::HeaderMap;
use futures_util::FutureExt;

use super::endpoint::Endpoint;
use super::failure::Failure;
use super::identity::Identity;
use super::meters::{Meters, Outcome};
use super::reply::Reply;
use super::request::{Received, Request, now};
use crate::nats::contain::contain;

pub(super) struct Registered {
    pub(super) identity: Arc<Identity>,
    pub(super) endpoint: Endpoint,
    pub(super) meters: Arc<Meters>,
    first_answer: Once,
}

/// Counts a request when it is dropped, which its caller may do before it has a result.
struct InFlight<'a> {
    meters: &'a Meters,
    arrived: Instant,
    outcome: Option<Outcome>,
}

impl Registered {
    pub(super) fn new(service: &str, name: &str, endpoint: Endpoint) -> Self {
        let (identity, meters) = (Identity::new(service, name), Meters::new(service, name));
        Self {
            identity: identity.into(),
            endpoint,
            meters: meters.into(),
            first_answer: Once::new(),
        }
    }

    pub(super) async fn answer(&self, body: &[u8], headers: Option<HeaderMap>) -> Vec<u8> {
        self.first_answer.call_once(|| self.meters.start_at_zero());
        let arrived = now();
        let mut in_flight = InFlight::begin(&self.meters, arrived);
        let received = Received::new(Arc::clone(&self.identity), body, headers, arrived);
        let request = Request::new(Arc::clone(&received));
        let span = request.span().clone();

        // A handler that is cancelled is dropped here, and its destructors may panic too.
        let reply = AssertUnwindSafe(self.call(request, &received)).catch_unwind().await;
        let reply = reply.unwrap_or_else(|panic| Reply::failed(Failure::of_panic(panic)));
        let settled = reply.settle(&received, now(), usize::MAX);
        in_flight.outcome = Some(settled.outcome);
        contain(|| span.record("outcome", settled.outcome.label()));
        if let Some(failure) = settled.failure {
            self.identity.line(failure, Some(&span)).map(contain);
        }
        settled.body
    }

    async fn call(&self, request: Request, received: &Arc<Received>) -> Reply {
        let timeout = request.deadline().into();
        let mut answering = self.endpoint.call(request);
        // A handler that never waits needs no timer, and so no runtime.
        if let Some(reply) = (&mut answering).now_or_never() {
            return reply;
        }
        let reply = tokio::time::timeout_at(timeout, &mut answering).await;
        let reply = reply.unwrap_or_else(|_| Reply::failed(received.progress.expire()));
        if received.progress.is_blocking() {
            // As over NATS, the layers keep their permits until the call returns.
            let received = Arc::clone(received);
            tokio::spawn(async move {
                received.progress.unblocked().await;
                drop(answering);
            });
        }
        reply
    }
}

impl<'a> InFlight<'a> {
    fn begin(meters: &'a Meters, arrived: Instant) -> Self {
        meters.accept();
        meters.show_in_flight(arrived);
        Self { meters, arrived, outcome: None }
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        let now = now();
        self.meters.end(now, self.outcome.map(|outcome| (outcome, now - self.arrived)));
    }
}
