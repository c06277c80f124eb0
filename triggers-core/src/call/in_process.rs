//! Lets a `Client` or an `Engine` call a `Service` in process. It needs the features of both sides.

use crate::call::client::message::Message;
use crate::call::client::{Client, Limits};
#[cfg(feature = "engine")]
use crate::call::engine::Engine;
use crate::service::Service;

impl Client {
    /// A client that calls `services` in process, so that a caller can be tested with no server.
    /// It needs the `service` feature too.
    ///
    /// A call goes through the real codec, hooks, layers and timeout, on tokio's clock, which may
    /// be paused. Its breakers are its own, so tests that run side by side do not trip each
    /// other's. Any other lookup has no responder, and no limit on size applies.
    ///
    /// tokio does not advance a paused clock while a blocking handler runs, so test the timeout of
    /// one on the real clock.
    pub fn in_process(services: impl IntoIterator<Item = Service>, limits: Limits) -> Self {
        let services: Vec<_> = services.into_iter().collect();
        let answer = move |service: &str, lookup: &str, Message { body, headers }| {
            let answers = |candidate: &&Service| {
                candidate.manifest().service == service
                    && candidate.manifest().lookup(lookup).is_some()
            };
            let (service, lookup) = (services.iter().find(answers)?.clone(), lookup.to_owned());
            // As over NATS, the handler runs on when its caller gives up.
            Some(tokio::spawn(
                async move { service.answer_with_headers(&lookup, &body, headers).await },
            ))
        };
        Self::local(Box::new(answer), limits)
    }
}

#[cfg(feature = "engine")]
impl Engine {
    /// An engine that calls `services` as [`Client::in_process`] does, so that a node can be tested
    /// with no server.
    pub fn in_process(services: impl IntoIterator<Item = Service>, limits: Limits) -> Self {
        Self { client: Client::in_process(services, limits.within_budget()) }
    }
}
