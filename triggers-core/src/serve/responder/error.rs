//! Why a service did not start, or did not end well.

use std::{fmt, io};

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

    /// Some caller may not have had its reply, during the shutdown or at any time before.
    #[error(
        "{unanswered} requests are not known to be answered, because the server denied their \
         replies or never confirmed them; the log says which, and when"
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

    /// One of the responder's own tasks panicked, so the service has left its queue groups.
    #[error("the responder's thread panicked; this is a bug in triggers, so please report it")]
    Crashed,
}

impl ServeError {
    pub(super) fn resources(error: io::Error) -> Self {
        Self::Resources(error.to_string())
    }
}

/// `?` in `main` prints an error's `Debug`, so that shows the message and any cause.
impl fmt::Debug for ServeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Connect(error) => write!(f, "{error:?}"),
            _ => write!(f, "{self}"),
        }
    }
}
