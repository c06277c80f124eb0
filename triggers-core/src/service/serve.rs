//! Serving over NATS: the options, and the handle to a running service.

use std::num::NonZeroUsize;
use std::thread;

use tokio::runtime::Handle;

use super::Service;
use super::responder::{self, Bounds, Control, ServeError};
use crate::nats::ConnectOptions;

/// How to connect, and how much work to accept. A [`ConnectOptions`] converts into it.
#[derive(Clone, Debug)]
#[must_use]
pub struct ServeOptions {
    connect: ConnectOptions,
    bounds: Bounds,
}

impl ServeOptions {
    /// The most requests that may be waiting or running at once; 8,192 by default. One more gets
    /// an error reply at once.
    pub fn max_requests(mut self, count: NonZeroUsize) -> Self {
        self.bounds.requests = count.get();
        self
    }

    /// The most bytes that accepted requests and unsent replies may hold; 64 MiB by default.
    pub fn max_bytes(mut self, bytes: NonZeroUsize) -> Self {
        self.bounds.bytes = bytes.get();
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
        // Two for each core, so that a core has its next request before it needs it.
        let threads_per_lookup = 2 * thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self { connect, bounds: Bounds { requests: 8192, bytes: 64 << 20, threads_per_lookup } }
    }
}

impl Service {
    /// Answers over NATS, on a connection and a thread of its own. It returns once the server has
    /// every subscription, so a call made right after it is answered.
    ///
    /// `servers` is one URL, or several with commas between. Handlers run in the
    /// context of the tokio runtime that calls this.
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
        let ServeOptions { connect, bounds } = options.into();
        let setup = responder::Setup {
            service: self.manifest.service.clone(),
            lookups: self.lookups.clone(),
            servers: servers.as_ref().to_owned(),
            connect,
            bounds,
            handlers: Handle::current(),
        };
        responder::start(setup).await.map(Running)
    }
}

/// A service that is answering over NATS. It reconnects by itself.
///
/// Dropping it starts a [`shutdown`](Self::shutdown) that nothing waits for.
#[derive(Debug)]
#[must_use = "the service stops when this is dropped; keep it in a named variable, and await its `closed()` or `shutdown()`"]
pub struct Running(Control);

impl Running {
    /// Leaves the queue groups, answers every request that has arrived, and closes the connection.
    /// It takes at most three seconds.
    ///
    /// # Errors
    ///
    /// If some replies could not be handed to the server, or the service had already failed.
    pub async fn shutdown(self) -> Result<(), ServeError> {
        self.0.stop();
        self.closed().await
    }

    /// Waits until the service ends, which without a shutdown is only when its connection gives up.
    /// By default it never does.
    ///
    /// # Errors
    ///
    /// With the reason that it ended.
    pub async fn closed(&self) -> Result<(), ServeError> {
        self.0.ended().await
    }
}
