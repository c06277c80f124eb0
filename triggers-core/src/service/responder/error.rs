//! Why a service did not start, or did not end well.

use std::io;

use crate::nats::ConnectError;

/// Why a service did not start, or did not end well. It shows no password.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// No server accepted the connection, or one refused a subscription.
    #[error(transparent)]
    Connect(#[from] ConnectError),

    /// The connection closed for good.
    #[error(
        "the NATS connection closed and gave up reconnecting; leave `max_reconnects` \
                 unset to retry for ever"
    )]
    ConnectionClosed,

    /// The runtime that called `serve` has shut down, so no handler could run.
    #[error(
        "the tokio runtime that called `serve` has shut down, so the service has left its queue \
         groups; keep that runtime until `shutdown` returns"
    )]
    RuntimeShutDown,

    /// Shutdown ended with work unfinished.
    #[error(
        "the server did not confirm the last replies, and {unanswered} requests are not \
                 known to be answered; check that the server is running and within reach"
    )]
    Unfinished {
        /// Requests that got no reply, or whose reply the server did not confirm.
        unanswered: usize,
    },

    /// The system had no thread or file descriptor to spare.
    #[error(
        "cannot start the responder's thread: {0}; raise the process's limits on threads and open \
         files"
    )]
    Resources(String),

    /// The responder's own thread panicked.
    #[error("the responder's thread panicked; this is a bug in triggers, so please report it")]
    Crashed,
}

impl ServeError {
    pub(super) fn resources(error: io::Error) -> Self {
        Self::Resources(error.to_string())
    }
}

debug_as_display!(ServeError);
