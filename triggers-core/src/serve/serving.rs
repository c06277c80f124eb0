//! Serving over NATS: the options, and the handle to a running service.

use std::num::NonZeroUsize;

use tokio::sync::watch;

use super::Service;
use super::responder::{self, Control, Load, ServeError};
use crate::nats::{ConnectOptions, Connector};

/// How to connect, and how much work to accept. A [`ConnectOptions`] converts into it.
#[derive(Clone, Debug)]
#[must_use]
pub struct ServeOptions {
    connect: ConnectOptions,
    bound: Load,
}

impl ServeOptions {
    /// The most requests that may be waiting or running at once; 8,192 by default. One more gets
    /// an error reply at once, unless its lookup is within an equal share of this bound.
    pub fn max_requests(mut self, count: NonZeroUsize) -> Self {
        self.bound.requests = count.get();
        self
    }

    /// The most bytes that accepted requests and unsent replies may hold; 64 MiB by default. It is
    /// shared between the lookups as [`max_requests`](Self::max_requests) is.
    pub fn max_bytes(mut self, bytes: NonZeroUsize) -> Self {
        self.bound.bytes = bytes.get();
        self
    }
}

impl Default for ServeOptions {
    fn default() -> Self {
        ConnectOptions::new().into()
    }
}

impl From<ConnectOptions> for ServeOptions {
    fn from(connect: ConnectOptions) -> Self {
        Self { connect, bound: Load { requests: 8192, bytes: 64 << 20 } }
    }
}

impl Service {
    /// Answers over NATS, on a connection and a thread of its own. It returns once the server has
    /// every subscription, so a call made right after it is answered.
    ///
    /// `servers` is one URL, or several with commas between. Each request is a task of the
    /// tokio runtime that calls this.
    ///
    /// # Errors
    ///
    /// If no server can be reached, or the server denies a subscription.
    ///
    /// # Panics
    ///
    /// Outside a tokio runtime.
    pub async fn serve(&self, servers: impl AsRef<str>) -> Result<Running, ServeError> {
        self.serve_with(servers, ServeOptions::default()).await
    }

    /// [`serve`](Self::serve), with credentials, nkeys, TLS or other bounds on overload.
    ///
    /// # Errors
    ///
    /// As for [`serve`](Self::serve).
    pub async fn serve_with(
        &self,
        servers: impl AsRef<str>,
        options: impl Into<ServeOptions>,
    ) -> Result<Running, ServeError> {
        let ServeOptions { connect, bound } = options.into();
        let connector = Connector::new(servers.as_ref(), connect)?;
        self.lookups.iter().for_each(|lookup| lookup.meters.start_at_zero());
        responder::start(self.clone(), connector, bound).await.map(Running)
    }
}

/// A service that is answering over NATS. It reconnects by itself.
///
/// Dropping it starts a [`shutdown`](Self::shutdown) that nothing waits for.
#[derive(Debug)]
#[must_use = "the service stops when this is dropped; keep it, and await `closed` or `shutdown`"]
pub struct Running(Control);

impl Running {
    /// Whether the service is connected, has every subscription, and is not denied its replies.
    pub fn is_ready(&self) -> bool {
        self.readiness().is_ready()
    }

    /// A handle that tells a health endpoint what [`is_ready`](Self::is_ready) does.
    pub fn readiness(&self) -> Readiness {
        Readiness { is_ready: self.0.is_ready.clone(), asked_to_stop: self.0.asked_to_stop.clone() }
    }

    /// Leaves the queue groups, answers every request that has arrived, and closes the connection.
    /// It takes a fifth of a second at least, and three seconds at most.
    ///
    /// # Errors
    ///
    /// If any reply since the start was denied or never confirmed by the server, as when a
    /// connection was lost under load, or if the service had already failed.
    pub async fn shutdown(self) -> Result<(), ServeError> {
        self.0.stop();
        self.closed().await
    }

    /// Waits until the service ends, which without a shutdown is only when its runtime shuts down,
    /// its connection reaches a `max_reconnects` that you have set, or a task of its own panics.
    ///
    /// # Errors
    ///
    /// With the reason that it ended.
    pub async fn closed(&self) -> Result<(), ServeError> {
        self.0.ended().await
    }
}

/// Says whether a service is ready. It is cheap to clone, and does not keep the service running.
#[derive(Clone, Debug)]
pub struct Readiness {
    is_ready: watch::Receiver<bool>,
    asked_to_stop: watch::Receiver<()>,
}

impl Readiness {
    /// Whether the service is connected, has every subscription, and is not being denied its
    /// replies. It is false from the start of a shutdown.
    pub fn is_ready(&self) -> bool {
        let has_ended = self.is_ready.has_changed().is_err();
        let is_stopping = self.asked_to_stop.has_changed().unwrap_or(true);
        !has_ended && !is_stopping && *self.is_ready.borrow()
    }

    /// Waits until the service is ready. It returns false if the service ends first.
    pub async fn ready(&self) -> bool {
        self.is_ready.clone().wait_for(|is_ready| *is_ready).await.is_ok() && self.is_ready()
    }

    /// Waits until the service is not ready.
    pub async fn not_ready(&self) {
        let _has_ended = self.is_ready.clone().wait_for(|is_ready| !is_ready).await.is_err();
    }
}
