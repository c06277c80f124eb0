//! Lets an `Engine` call a `Service` in process. It needs both of their features.

use crate::client::Client;
use crate::client::transport::Transport;
use crate::engine::{Engine, Limits};
use crate::service::Service;

impl Engine {
    /// An engine that calls `services` in process, so that a node can be tested with no server.
    ///
    /// Its breakers are its own, so tests that run side by side do not trip each other's. Any other
    /// lookup has no responder.
    pub fn in_process(services: impl IntoIterator<Item = Service>, limits: Limits) -> Self {
        let services: Vec<_> = services.into_iter().collect();
        let answer = move |service: &str, lookup: &str, request: Vec<u8>| {
            let answers = |candidate: &&Service| {
                candidate.manifest().service == service
                    && candidate.manifest().lookup(lookup).is_some()
            };
            let (service, lookup) = (services.iter().find(answers)?.clone(), lookup.to_owned());
            // As over NATS, the handler runs on when its caller gives up.
            Some(tokio::spawn(async move { service.answer(&lookup, &request).await }))
        };
        let transport = Transport::Local(Box::new(answer), Default::default());
        Self { client: Client::over(transport, limits) }
    }
}
