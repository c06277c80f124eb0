//! How a node's run ended.

use std::fmt;

use serde::Serialize;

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
        NodeEvent {
            status: "ok",
            degraded: if let Self::Degraded(reason) = self { Some(*reason) } else { None },
        }
    }

    /// The `result` label of `triggers_v2_lookup_results_total`, such as `not_found`.
    pub fn label(&self) -> &'static str {
        Self::LABELS[self.index()]
    }

    pub(super) const LABELS: [&str; 10] = [
        "found",
        "pinned",
        "not_found",
        "error",
        "invalid_params",
        "malformed_reply",
        "timeout",
        "no_responder",
        "breaker_open",
        "budget_exhausted",
    ];

    pub(super) fn index(&self) -> usize {
        match self {
            Self::Found => 0,
            Self::Pinned => 1,
            Self::NotFound => 2,
            Self::Error(_) => 3,
            Self::InvalidParams(_) => 4,
            Self::MalformedReply(_) => 5,
            Self::Degraded(reason) => 6 + *reason as usize,
        }
    }

    /// What this says of the service's health. An error reply says nothing: one tenant's bad ids
    /// must not open the breaker for all.
    pub(super) fn health(&self) -> Option<bool> {
        match self {
            Self::Found | Self::NotFound => Some(true),
            Self::MalformedReply(_) | Self::Degraded(Degraded::Timeout | Degraded::NoResponder) => {
                Some(false)
            }
            _ => None,
        }
    }
}

/// Says in words what happened.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Found => "found",
            Self::Pinned => "found by an earlier run",
            Self::NotFound => "no such record",
            Self::Error(text) => return write!(f, "the service answered with an error: {text}"),
            Self::InvalidParams(text) | Self::MalformedReply(text) => text,
            Self::Degraded(Degraded::Timeout) => "no reply came within the timeout",
            Self::Degraded(Degraded::NoResponder) => "nothing is serving this lookup",
            Self::Degraded(Degraded::BreakerOpen) => {
                "the breaker is open after consecutive failures"
            }
            Self::Degraded(Degraded::BudgetExhausted) => {
                "this attempt has spent its budget for lookups"
            }
        })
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
