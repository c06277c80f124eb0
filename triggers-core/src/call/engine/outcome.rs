//! How a node's run ended.

use std::fmt;

use serde::Serialize;

use crate::call::client::meters::Label;
use crate::declare::call_error::{CallError, CallErrorKind};

/// How a node's run ended. No text in it shows a param's value, though a service's own error may.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "the flow goes on from this outcome's port"]
#[non_exhaustive]
pub enum Outcome {
    /// The result is merged and pinned.
    Found,
    /// An earlier run's result is merged again, and nothing was sent.
    Pinned,
    /// There is no such record.
    NotFound,
    /// The service could not answer, and says this.
    Error(String),
    /// The record does not give the declared params, so nothing was sent.
    InvalidParams(String),
    /// The reply breaks the contract or the declaration.
    MalformedReply(String),
    /// The NATS server does not let this user publish to the lookup's subject, and says this. The
    /// event shows it as `lookup_no_responder`, the nearest of the contract's reasons.
    Denied(String),
    /// No answer could be had.
    Degraded(Degraded),
}

/// The port by which a record leaves a lookup node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Port {
    /// The result fields are merged.
    Ok,
    /// The record is unchanged.
    Failed,
}

/// The contract's four reasons for a degraded run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&'static str")]
#[non_exhaustive]
pub enum Degraded {
    /// `lookup_timeout`
    Timeout,
    /// `lookup_no_responder`, which also stands for no connection.
    NoResponder,
    /// `lookup_breaker_open`
    BreakerOpen,
    /// `lookup_budget_exhausted`
    BudgetExhausted,
}

/// What a host records for the node: `{"status":"ok"}`, with `degraded` beside it if it applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NodeEvent {
    /// Always `ok`, so that a failed lookup does not corrupt run-status rollups.
    pub status: &'static str,
    /// Why no answer could be had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub degraded: Option<Degraded>,
}

impl Outcome {
    /// Where the flow goes on.
    pub fn port(&self) -> Port {
        if matches!(self, Self::Found | Self::Pinned) { Port::Ok } else { Port::Failed }
    }

    /// What to record for the node.
    pub fn event(&self) -> NodeEvent {
        let degraded = match self {
            Self::Degraded(reason) => Some(*reason),
            Self::Denied(_) => Some(Degraded::NoResponder),
            _ => None,
        };
        NodeEvent { status: "ok", degraded }
    }

    /// The `result` label of `triggers_v2_lookup_results_total`, such as `not_found`.
    pub fn label(&self) -> &'static str {
        self.metric().as_str()
    }

    pub(super) fn metric(&self) -> Label {
        match self {
            Self::Found => Label::Found,
            Self::Pinned => Label::Pinned,
            Self::NotFound => Label::NotFound,
            Self::Error(_) => Label::Error,
            Self::InvalidParams(_) => Label::InvalidParams,
            Self::MalformedReply(_) => Label::MalformedReply,
            Self::Denied(_) => Label::Denied,
            Self::Degraded(Degraded::Timeout) => Label::Timeout,
            Self::Degraded(Degraded::NoResponder) => Label::NoResponder,
            Self::Degraded(Degraded::BreakerOpen) => Label::BreakerOpen,
            Self::Degraded(Degraded::BudgetExhausted) => Label::BudgetExhausted,
        }
    }

    pub(super) fn of_error(error: CallError) -> Self {
        let text = || error.message().to_owned();
        match error.kind() {
            CallErrorKind::Service => Self::Error(text()),
            CallErrorKind::InvalidParams => Self::InvalidParams(text()),
            CallErrorKind::MalformedReply | CallErrorKind::UnexpectedFields => {
                Self::MalformedReply(text())
            }
            CallErrorKind::Denied => Self::Denied(text()),
            CallErrorKind::Timeout => Self::Degraded(Degraded::Timeout),
            CallErrorKind::NoResponder => Self::Degraded(Degraded::NoResponder),
            CallErrorKind::BreakerOpen => Self::Degraded(Degraded::BreakerOpen),
        }
    }
}

/// Says in words what happened.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Found => f.write_str("found"),
            Self::Pinned => f.write_str("found by an earlier run"),
            Self::NotFound => f.write_str("no such record"),
            Self::Error(text) => CallError::new(CallErrorKind::Service, text).fmt(f),
            Self::InvalidParams(text) | Self::MalformedReply(text) => f.write_str(text),
            Self::Denied(text) => CallError::new(CallErrorKind::Denied, text).fmt(f),
            Self::Degraded(Degraded::Timeout) => CallErrorKind::Timeout.fmt(f),
            Self::Degraded(Degraded::NoResponder) => CallErrorKind::NoResponder.fmt(f),
            Self::Degraded(Degraded::BreakerOpen) => CallErrorKind::BreakerOpen.fmt(f),
            Self::Degraded(Degraded::BudgetExhausted) => {
                f.write_str("this attempt has spent its budget for lookups")
            }
        }
    }
}

impl From<Degraded> for &'static str {
    fn from(reason: Degraded) -> Self {
        match reason {
            Degraded::Timeout => "lookup_timeout",
            Degraded::NoResponder => "lookup_no_responder",
            Degraded::BreakerOpen => "lookup_breaker_open",
            Degraded::BudgetExhausted => "lookup_budget_exhausted",
        }
    }
}
