//! What the contract forbids, as values and as an error.

use std::error::Error;
use std::fmt;

/// Something that the contract forbids.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// A stable name for the kind of fault, such as `optional_param`.
    pub code: &'static str,
    /// The thing, the reason and the fix.
    pub message: String,
    /// Where in a manifest it is, such as `presence.params.id`. It is empty if it is in none.
    pub place: String,
}

impl Violation {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), place: String::new() }
    }

    pub(super) fn at(self, place: impl Into<String>) -> Self {
        Self { place: place.into(), ..self }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] {}", self.code, self.message)
    }
}

/// Every reason why a service or a node cannot be built.
#[derive(Clone, PartialEq, Eq)]
pub struct BuildError {
    subject: String,
    problems: Vec<Violation>,
}

impl BuildError {
    pub(crate) fn new(kind: &str, name: &str, problems: Vec<Violation>) -> Self {
        Self { subject: format!("{kind} {name:?}"), problems }
    }

    /// The problems, one by one.
    pub fn problems(&self) -> &[Violation] {
        &self.problems
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cannot be built:", self.subject)?;
        self.problems.iter().try_for_each(|problem| write!(f, "\n  {problem}"))
    }
}

debug_as_display!(BuildError);

impl Error for BuildError {}
