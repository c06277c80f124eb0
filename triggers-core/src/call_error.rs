//! Why a typed call has no answer.

use std::error::Error;
use std::fmt;

/// Why a call has no answer. "No such record" is an answer, and is `Ok(None)`.
///
/// No text in it shows a param's value, though a service's own error may.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CallError {
    /// The service could not answer, and says this.
    Service(String),
    /// The params or the names cannot be sent, so nothing was.
    InvalidParams(String),
    /// The reply breaks the contract, whoever reads it.
    MalformedReply(String),
    /// The reply keeps the contract, but does not have the fields that this caller declares.
    UnexpectedFields(String),
    /// No reply came within the timeout. A lookup that writes may still have written.
    Timeout,
    /// Nothing is serving this lookup, or there is no connection.
    NoResponder,
    /// The NATS server does not let this user publish to the lookup's subject, and says this.
    Denied(String),
    /// Recent calls failed, so this one was not sent.
    BreakerOpen,
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Service(text) => write!(f, "the service answered with an error: {text}"),
            Self::InvalidParams(text)
            | Self::MalformedReply(text)
            | Self::UnexpectedFields(text) => f.write_str(text),
            Self::Timeout => f.write_str("no reply came within the timeout"),
            Self::NoResponder => {
                f.write_str("nothing is serving this lookup, or there is no connection to NATS")
            }
            Self::Denied(text) => write!(
                f,
                "the NATS server denied the request ({text}); let this user publish to that subject"
            ),
            Self::BreakerOpen => f.write_str("the breaker is open after consecutive failures"),
        }
    }
}

impl Error for CallError {}
