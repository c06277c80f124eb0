//! Why a connection could not be made ready.

use std::error::Error;
use std::sync::Arc;
use std::{fmt, io};

use async_nats::ServerAddr;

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

    /// async-nats's failure to connect to `address`, which must hold no credentials.
    pub(super) fn from_client(address: &ServerAddr, error: async_nats::ConnectError) -> Self {
        use async_nats::ConnectErrorKind::{
            Authentication, AuthorizationViolation, Configuration, Tls,
        };
        let (kind, why) = match error.kind() {
            Authentication | AuthorizationViolation => {
                (ConnectErrorKind::Authentication, "the login failed; check the credentials")
            }
            Configuration => (ConnectErrorKind::Tls, "the TLS options conflict; keep one of them"),
            kind if kind == Tls || is_from_rustls(&error) => (
                ConnectErrorKind::Tls,
                "TLS failed; check that each side trusts the other's certificate, and the host \
                 name that the server's is for",
            ),
            _ => (
                ConnectErrorKind::Unreachable,
                "no connection was accepted; check that a server is running there",
            ),
        };
        let message = format!("cannot connect to NATS at {}: {why}", address.as_url_str());
        Self { kind, message, source: Some(Arc::new(error)) }
    }

    /// Chooses one of the failures of a list of servers, which is never empty. A server that
    /// refused us says more than one that did not answer.
    pub(super) fn most_telling(failures: Vec<Self>) -> Self {
        let others = failures.len() - 1;
        let is_silent = |failure: &Self| failure.kind == ConnectErrorKind::Unreachable;
        let mut failure = failures.into_iter().min_by_key(is_silent).expect("it is not empty");
        if others > 0 {
            failure.message += " (every other server failed too)";
        }
        failure
    }

    pub(crate) fn unconfirmed() -> Self {
        let message = "the NATS server did not confirm the subscriptions; check that it is healthy";
        Self::new(ConnectErrorKind::Unconfirmed, message)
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

/// `?` in `main` prints an error's `Debug`, so that shows the message and its cause.
impl fmt::Debug for ConnectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Some(cause) => write!(f, "{self} ({cause})"),
            None => write!(f, "{self}"),
        }
    }
}

/// The source is async-nats's own `ConnectError`, if that is where it began.
impl Error for ConnectError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// async-nats reports most failures of a TLS handshake as I/O errors.
fn is_from_rustls(error: &async_nats::ConnectError) -> bool {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    cause.and_then(io::Error::get_ref).is_some_and(|cause| cause.is::<rustls::Error>())
}
