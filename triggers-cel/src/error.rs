//! Why an expression is refused, and why an evaluation fails.

use std::sync::Arc;

/// Why an expression is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the expression {reason}")]
pub struct CompileError {
    kind: CompileErrorKind,
    reason: Arc<str>,
}

/// The kinds of [`CompileError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CompileErrorKind {
    /// The text is not CEL.
    Syntax,
    /// It uses a function or a message type that is not in CEL's standard library.
    Unsupported,
    /// It reads a field that is not declared.
    UnknownField,
    /// An operand has a type that its function does not take.
    Type,
    /// It uses an optional field where nothing shows it to be present.
    Unguarded,
    /// A literal pattern is not RE2.
    Pattern,
    /// It would fail for every record.
    AlwaysFails,
    /// It reads a field that may hold a list, a map, a time or bytes, whose types JSON loses.
    NotFlat,
    /// Its value depends on whether a field is an int or a double, and JSON does not say.
    AmbiguousNumber,
    /// It is past a limit on one expression or one pattern.
    TooLarge,
    /// The [`Compiler`](crate::Compiler) has spent its budget, on this and earlier expressions.
    BudgetSpent,
}

impl CompileError {
    pub(crate) fn new(kind: CompileErrorKind, reason: impl Into<Arc<str>>) -> Self {
        Self { kind, reason: reason.into() }
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> CompileErrorKind {
        self.kind
    }

    /// The message without its first words, "the expression", so that you can say which one.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

/// Why an evaluation failed. No message shows a value of the record's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the expression {}", self.reason())]
#[non_exhaustive]
// As one byte, it would make each `?` copy a value in unaligned pieces, which stalls the processor.
#[repr(u64)]
pub enum EvaluationError {
    /// The record lacks a field that is not optional.
    MissingField,
    /// A field's value is not of its declared type.
    NotAsDeclared,
    /// A number on the record may be an int or a double, and that makes a difference.
    UndeclaredNumber,
    /// An operand whose type was not known at the check is of the wrong one.
    WrongType,
    /// A number, a time or a duration is out of range.
    Overflow,
    /// An integer is divided by zero.
    DivisionByZero,
    /// A list has no such index, or a map no such key.
    NoSuchItem,
    /// A map's key is not a string, an integer or a bool.
    InvalidKey,
    /// Text does not spell the number or the bool that it is converted to.
    InvalidText,
    /// `double()` is given hexadecimal text.
    Hexadecimal,
    /// `string()` is given bytes that are not UTF-8.
    InvalidUtf8,
    /// `timestamp()` is given text that is not RFC 3339.
    InvalidTimestamp,
    /// `duration()` is given text that is not a duration.
    InvalidDuration,
    /// A time zone is not known.
    InvalidTimeZone,
    /// A pattern that comes from the record is not RE2, or is too large.
    InvalidPattern,
    /// The value is NaN or infinite, which JSON cannot hold.
    NotFinite,
    /// The value has a time, a duration, bytes, a type, or a map's key that is not a string.
    NotJson,
    /// The evaluation has spent its budget of time and memory.
    TooMuchWork,
}

impl EvaluationError {
    /// The message without its first words, "the expression", so that you can say which one.
    pub fn reason(self) -> &'static str {
        match self {
            Self::MissingField => "reads a required field that is missing",
            Self::NotAsDeclared => "reads a field whose value is not of its declared type",
            Self::UndeclaredNumber => {
                "reads a number whose type is not declared; give it a field of its own, with a type"
            }
            Self::WrongType => "meets a value that is absent, or of another type",
            Self::Overflow => "overflows",
            Self::DivisionByZero => "divides by zero",
            Self::NoSuchItem => "asks for an item or a key that is not there",
            Self::InvalidKey => "has a map key that is not a string, an integer or a bool",
            Self::InvalidText => "converts text that is not of that type",
            Self::Hexadecimal => "converts hexadecimal text to a double; write it in decimal",
            Self::InvalidUtf8 => "converts bytes that are not UTF-8",
            Self::InvalidTimestamp => {
                "converts text that is not an RFC 3339 time; write it as `2026-01-31T09:30:00Z`"
            }
            Self::InvalidDuration => {
                "converts text that is not a duration; write it as `1h30m`, in h, m, s, ms, us \
                 and ns"
            }
            Self::InvalidTimeZone => "names no time zone; write it as `Europe/Paris` or `+02:00`",
            Self::InvalidPattern => "has a pattern that is not RE2, or is too large",
            Self::NotFinite => "gives NaN or infinity",
            Self::NotJson => "gives a value that JSON cannot hold; convert it with `string()`",
            Self::TooMuchWork => "takes too much work or memory; use fewer loops, or shorter text",
        }
    }
}
