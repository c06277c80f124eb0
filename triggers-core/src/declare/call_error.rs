//! Why a typed call has no answer.

use std::error::Error;
use std::fmt;

/// Why a call has no answer. "No such record" is an answer, and is `Ok(None)`.
///
/// No text in it shows a param's value, though a service's own error may.
///
/// ```
/// use triggers_core::CallError;
///
/// /// With these codes, the handler was not run.
/// fn is_safe_to_retry(error: &CallError) -> bool {
///     matches!(error.code(), Some("overloaded" | "expired" | "no_responder" | "breaker_open"))
/// }
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct CallError(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: CallErrorKind,
    message: String,
    /// As the service gave it.
    code: Option<String>,
    param: Option<&'static str>,
    service: Option<String>,
    lookup: Option<String>,
}

/// What a [`CallError`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CallErrorKind {
    /// The service answered with an error. Its [code](CallError::code) says which.
    Service,
    /// The request cannot be sent, so nothing was.
    InvalidParams,
    /// The reply breaks the contract, whoever reads it.
    MalformedReply,
    /// The reply keeps the contract, but does not have the fields that this caller declares.
    UnexpectedFields,
    /// No reply came within the timeout. A lookup that writes may still have written.
    Timeout,
    /// Nothing is serving this lookup, or there is no connection. No handler was run.
    NoResponder,
    /// The NATS server does not let this user publish to the lookup's subject.
    Denied,
    /// Recent calls failed, so this one was not sent.
    BreakerOpen,
}

impl CallError {
    /// An error of this kind, for a stand-in that fails as a call would.
    #[cold]
    pub fn new(kind: CallErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            kind,
            message,
            code: None,
            param: None,
            service: None,
            lookup: None,
        }))
    }

    pub(crate) fn of_service(text: String, code: Option<String>) -> Self {
        let mut error = Self::new(CallErrorKind::Service, text);
        error.0.code = code;
        error
    }

    pub(crate) fn of_param(param: &'static str, reason: impl fmt::Display) -> Self {
        let mut error =
            Self::new(CallErrorKind::InvalidParams, format!("param `{param}` {reason}"));
        error.0.param = Some(param);
        error
    }

    #[cfg(any(feature = "service", feature = "client"))]
    #[cold]
    pub(crate) fn in_call_to(mut self, service: &str, lookup: &str) -> Self {
        self.0.service = Some(service.to_owned());
        self.0.lookup = Some(lookup.to_owned());
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> CallErrorKind {
        self.0.kind
    }

    /// A name for the failure that a program can match on, as it cannot on text.
    ///
    /// For an error reply this is the reply's `code`: the one that a handler gave to
    /// [`LookupError::coded`](crate::LookupError::coded), or one of the service's own, such as
    /// `overloaded`. A reply from another SDK may have none. For any other failure it is the
    /// `result` label under which the call is counted, such as `breaker_open`.
    pub fn code(&self) -> Option<&str> {
        Some(match self.kind() {
            CallErrorKind::Service => return self.0.code.as_deref(),
            CallErrorKind::InvalidParams => "invalid_params",
            CallErrorKind::MalformedReply | CallErrorKind::UnexpectedFields => "malformed_reply",
            CallErrorKind::Timeout => "timeout",
            CallErrorKind::NoResponder => "no_responder",
            CallErrorKind::Denied => "denied",
            CallErrorKind::BreakerOpen => "breaker_open",
        })
    }

    /// The reason alone. For an error reply it is the service's text, and for a denied request it
    /// is the NATS server's.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The service that was called. Only an error from `to_request` or `from_reply` has none.
    pub fn service(&self) -> Option<&str> {
        self.0.service.as_deref()
    }

    /// The lookup that was called. Only an error from `to_request` or `from_reply` has none.
    pub fn lookup(&self) -> Option<&str> {
        self.0.lookup.as_deref()
    }

    /// The wire name of the param that could not be sent, if that is what went wrong.
    pub fn param(&self) -> Option<&'static str> {
        self.0.param
    }
}

/// An error that says no more than its kind does.
impl From<CallErrorKind> for CallError {
    fn from(kind: CallErrorKind) -> Self {
        Self::new(kind, kind.to_string())
    }
}

impl fmt::Display for CallErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Service => "the service answered with an error",
            Self::InvalidParams => "the request cannot be sent",
            Self::MalformedReply => "the reply breaks the contract",
            Self::UnexpectedFields => "the reply does not have the declared fields",
            Self::Timeout => "no reply came within the timeout",
            Self::NoResponder => {
                "nothing is serving this lookup, or there is no connection to NATS"
            }
            Self::Denied => "the NATS server denied the request",
            Self::BreakerOpen => "the breaker is open after consecutive failures",
        })
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { kind, message, code, service, lookup, .. } = &*self.0;
        if let (Some(service), Some(lookup)) = (service, lookup) {
            write!(f, "lookup {lookup:?} of service {service:?} failed: ")?;
        }
        match (kind, code) {
            (CallErrorKind::Service, Some(code)) => write!(f, "{kind} ({code}): {message}"),
            (CallErrorKind::Service, None) => write!(f, "{kind}: {message}"),
            (CallErrorKind::Denied, _) => {
                write!(f, "{kind} ({message}); let this user publish to that subject")
            }
            _ => f.write_str(message),
        }
    }
}

impl fmt::Debug for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CallError").field(&self.kind()).field(&self.to_string()).finish()
    }
}

impl Error for CallError {}
