//! One lookup of a service, and how it answers in process.

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use async_nats::HeaderMap;
use futures_util::FutureExt;

use super::endpoint::Endpoint;
use super::failure::Failure;
use super::identity::Identity;
use super::meters::Meters;
use super::reply::Reply;
use super::request::{HANDLER_BOUND, Request};

pub(super) struct Registered {
    pub(super) identity: Arc<Identity>,
    pub(super) endpoint: Endpoint,
    /// Taken at the first answer in process, by when a recorder has been installed.
    meters: OnceLock<Meters>,
}

impl Registered {
    pub(super) fn new(service: &str, name: &str, endpoint: Endpoint) -> Self {
        Self { identity: Arc::new(Identity::new(service, name)), endpoint, meters: OnceLock::new() }
    }

    pub(super) fn new_meters(&self) -> Meters {
        Meters::new(&self.identity.service, &self.identity.name)
    }

    pub(super) async fn answer(&self, body: &[u8], headers: Option<HeaderMap>) -> Vec<u8> {
        let meters = self.meters.get_or_init(|| self.new_meters());
        let _in_flight = meters.accept();
        let request = Request::new(Arc::clone(&self.identity), body, headers, Instant::now());
        let bounded = async {
            let timeout = tokio::time::Instant::now() + HANDLER_BOUND;
            let mut call = pin!(self.endpoint.call(request.clone()));
            // A handler that never waits needs no timer, and so no runtime.
            if let Some(reply) = call.as_mut().now_or_never() {
                return reply;
            }
            let reply = tokio::time::timeout_at(timeout, call).await;
            reply.unwrap_or_else(|_| Reply::failed(request.lateness()))
        };
        // A handler that is cancelled is dropped here, and its destructors may panic too.
        let reply = AssertUnwindSafe(bounded).catch_unwind().await;
        let reply = reply.unwrap_or_else(|panic| Reply::failed(Failure::of_panic(&*panic)));
        reply.finish(&request, meters, Instant::now(), usize::MAX)
    }
}
