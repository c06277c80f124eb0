//! Why a connection could not be made ready.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

/// Why a connection could not be made ready. It shows no password or token.
#[derive(Clone)]
pub struct ConnectError {
    kind: ConnectErrorKind,
    message: String,
    source: Option<Arc<async_nats::ConnectError>>,
}

/// What a [`ConnectError`] is about, so that a program can tell which are worth trying again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConnectErrorKind {
    /// A URL is malformed, or has a scheme that is not supported.
    InvalidUrl,
    /// No server answered.
    Unreachable,
    /// The server refused the credentials.
    Authentication,
    /// TLS could not be set up.
    Tls,
    /// The server refused a subscription that the job needs.
    SubscriptionDenied,
    /// The server took the connection, but did not confirm the subscriptions in time.
    Unconfirmed,
}

impl ConnectError {
    pub(super) fn new(kind: ConnectErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), source: None }
    }

    /// The client's failure to connect to `servers`, which must hold no credentials.
    pub(super) fn from_client(servers: &str, error: async_nats::ConnectError) -> Self {
        use async_nats::ConnectErrorKind::{
            Authentication, AuthorizationViolation, Configuration, Tls,
        };
        let (kind, fix) = match error.kind() {
            Authentication | AuthorizationViolation => {
                (ConnectErrorKind::Authentication, "check the credentials")
            }
            Tls => (
                ConnectErrorKind::Tls,
                "check the certificates, and the host name that they are for",
            ),
            Configuration => (ConnectErrorKind::Tls, "correct the options"),
            _ => (ConnectErrorKind::Unreachable, "check that a server is running there"),
        };
        let message = format!("cannot connect to NATS at {servers}: {error}; {fix}");
        Self { kind, message, source: Some(Arc::new(error)) }
    }

    /// The client refused the subject of the inbox that begins with `prefix`.
    #[cfg(feature = "client")]
    pub(crate) fn of_inbox(prefix: &str, error: &async_nats::SubscribeError) -> Self {
        let message =
            format!("cannot subscribe to the inbox {prefix:?}: {error}; check its prefix");
        Self::new(ConnectErrorKind::SubscriptionDenied, message)
    }

    /// What went wrong.
    pub fn kind(&self) -> ConnectErrorKind {
        self.kind
    }
}

impl fmt::Display for ConnectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

debug_as_display!(ConnectError);

/// The source is async-nats's own `ConnectError`, if that is where it began.
impl Error for ConnectError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}
