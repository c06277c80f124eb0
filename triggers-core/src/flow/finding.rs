//! One thing that a check has to say.

use std::ops::Range;

use serde::Serialize;

use crate::manifest::Violation;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// It blocks release.
    Error,
    /// It is legal, and probably not what was meant.
    Warning,
    /// It needs no action.
    Info,
}

/// One thing that the release check has to say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name for the kind of fault, such as `lookup_param_missing`.
    pub code: &'static str,
    /// Whether it blocks release.
    pub severity: Severity,
    /// The thing and the reason.
    pub message: String,
    /// The fix, unless the message has it.
    pub help: Option<String>,
    /// The bytes at fault, in the text that was parsed.
    pub span: Range<usize>,
    /// The id of the node that it concerns.
    pub node: Option<String>,
}

impl Finding {
    pub(super) fn error(
        code: &'static str,
        span: &Range<usize>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            code,
            severity: Severity::Error,
            message: message.into(),
            help: None,
            span: span.clone(),
            node: None,
        }
    }

    pub(super) fn violation(violation: Violation, span: &Range<usize>) -> Self {
        Self::error(violation.code, span, violation.message)
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }
}
