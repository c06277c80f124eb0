//! One thing that a check has to say.

use std::ops::Range;

use serde::Serialize;

use crate::declare::manifest::Violation;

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

/// The first findings of a flow, and a count of the rest. With YAML's aliases, a small flow can
/// have millions.
#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    pub(super) kept: Vec<Finding>,
    omitted: usize,
    has_omitted_an_error: bool,
}

impl Findings {
    const MOST: usize = 1000;

    pub(super) fn is_full(&self) -> bool {
        self.kept.len() == Self::MOST
    }

    pub(super) fn push(&mut self, finding: Finding) {
        if self.is_full() {
            self.omit(finding.severity);
        } else {
            self.kept.push(finding);
        }
    }

    /// Counts a finding that is not worth putting into words, since the list is full.
    pub(super) fn omit(&mut self, severity: Severity) {
        self.omitted += 1;
        self.has_omitted_an_error |= severity == Severity::Error;
    }

    /// In the order of the text.
    pub(super) fn into_list(mut self) -> Vec<Finding> {
        self.kept.sort_by_key(|finding| finding.span.start);
        if self.omitted > 0 {
            let message = format!("{} more findings are not shown", self.omitted);
            let more = Finding::error("findings_omitted", &(0..0), message);
            let more = more.help("fix these, and check again");
            self.kept.push(if self.has_omitted_an_error { more } else { more.warning() });
        }
        self.kept
    }
}
