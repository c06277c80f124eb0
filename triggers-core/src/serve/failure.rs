//! The ways in which a request fails, and what its caller is told.

use std::any::Any;
use std::borrow::Cow;

use super::meters::Outcome;
use crate::declare::answer::LookupError;
use crate::declare::wire::{self, ReplyError, RequestError};
use crate::nats::contain::contain;

#[derive(Clone)]
pub(super) enum Failure {
    BadRequest(RequestError),
    /// A handler's or a layer's error, in words that its author chose for the caller.
    Refused {
        text: Cow<'static, str>,
        code: Option<String>,
    },
    /// Any other error of theirs, with its causes. Only the log gets this text.
    Failed(String),
    Panicked(String),
    TimedOut,
    /// The deadline came before the handler started.
    Expired,
    Unsendable(ReplyError),
    AnotherLookupsReply,
    Oversized {
        bytes: usize,
        limit: usize,
    },
    Overloaded,
    NoRoomForReply,
    RuntimeGone,
    NoReplySubject,
}

impl Failure {
    pub(super) fn of_panic(payload: Box<dyn Any + Send>) -> Self {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let text = owned.or(payload.downcast_ref::<&str>().copied());
        let text = text.unwrap_or("(not text)").to_owned();
        contain(|| drop(payload));
        Self::Panicked(text)
    }

    /// The text of the error reply. It holds no param's value and nothing that a handler wrote,
    /// unless its author asked for that.
    pub(super) fn public_text(&self) -> Cow<'_, str> {
        Cow::Borrowed(match self {
            Self::BadRequest(error) => return error.to_string().into(),
            Self::Unsendable(error) => return error.to_string().into(),
            Self::Oversized { bytes, limit } => {
                return format!("the reply is {bytes} bytes, and the server takes {limit}").into();
            }
            Self::Refused { text, .. } => text,
            Self::Failed(_) | Self::Panicked(_) => {
                "the handler failed; the service's log has the cause"
            }
            Self::TimedOut => "the handler did not answer within its bound of one second",
            Self::Expired => {
                "the request waited longer than any caller does; the handler was not run"
            }
            Self::AnotherLookupsReply => "a layer answered with the reply of another lookup",
            Self::Overloaded => "the service is overloaded; the handler was not run",
            Self::NoRoomForReply => {
                "the service is overloaded; the handler ran, but there was no room for its reply"
            }
            Self::RuntimeGone => "the service's runtime has shut down",
            Self::NoReplySubject => "the request has no reply subject; the handler was not run",
        })
    }

    /// The error reply. Its code is the one that an author chose, or else the metric's label.
    pub(super) fn to_reply(&self) -> Vec<u8> {
        let code = match self {
            Self::Refused { code: Some(code), .. } => code,
            _ => self.outcome().label(),
        };
        wire::reply::error(&self.public_text(), code)
    }

    pub(super) fn outcome(&self) -> Outcome {
        match self {
            Self::BadRequest(_) | Self::NoReplySubject => Outcome::InvalidParams,
            Self::Refused { .. } | Self::Failed(_) | Self::RuntimeGone => Outcome::Error,
            Self::Panicked(_) => Outcome::Panic,
            Self::TimedOut => Outcome::Timeout,
            Self::Expired => Outcome::Expired,
            Self::Unsendable(_) | Self::AnotherLookupsReply | Self::Oversized { .. } => {
                Outcome::InvalidResult
            }
            Self::Overloaded => Outcome::Overloaded,
            Self::NoRoomForReply => Outcome::NoRoomForReply,
        }
    }
}

impl From<LookupError> for Failure {
    fn from(error: LookupError) -> Self {
        match error.public_text() {
            Some(text) => Self::Refused {
                text: text.to_owned().into(),
                code: error.code().map(str::to_owned),
            },
            None => Self::Failed(error.to_string()),
        }
    }
}
