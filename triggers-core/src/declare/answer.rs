//! What a handler returns.

use std::borrow::Cow;
use std::error::Error;
use std::{fmt, iter};

/// A handler's outcome: `Ok(Some(_))` is found, `Ok(None)` is "no such record", and `Err` is
/// "could not answer".
pub type Answer<R> = Result<Option<R>, LookupError>;

/// Why a handler could not answer.
///
/// `?` makes one from any standard error, an `anyhow::Error` or a string. Its text goes to the
/// log, and the caller gets a fixed text, since errors tend to quote queries and records. Use
/// [`LookupError::public`] for text that the caller may see, and [`LookupError::coded`] for a
/// failure that the caller's code must tell from others.
// It cannot implement `Error`: the blanket `From` would then overlap with `From<T> for T`.
pub struct LookupError(Repr);

enum Repr {
    Private(Box<dyn Error + Send + Sync>),
    Public { text: Cow<'static, str>, code: Option<Cow<'static, str>> },
}

impl LookupError {
    /// An error whose text is sent to the caller as it is.
    pub fn public(text: impl Into<Cow<'static, str>>) -> Self {
        Self(Repr::Public { text: text.into(), code: None })
    }

    /// An error whose code and text are both sent to the caller, who reads the code with
    /// [`CallError::code`](crate::CallError::code).
    ///
    /// ```
    /// use triggers_core::LookupError;
    ///
    /// let error = LookupError::coded("sold_out", "that prize is sold out");
    /// assert_eq!(error.code(), Some("sold_out"));
    /// ```
    pub fn coded(code: impl Into<Cow<'static, str>>, text: impl Into<Cow<'static, str>>) -> Self {
        Self(Repr::Public { text: text.into(), code: Some(code.into()) })
    }

    /// The error that `?` made this from, for a test to downcast. A public error has none.
    ///
    /// ```
    /// use std::num::ParseIntError;
    /// use triggers_core::LookupError;
    ///
    /// let error = LookupError::from("x".parse::<u8>().unwrap_err());
    /// assert!(error.source().unwrap().is::<ParseIntError>());
    /// ```
    pub fn source(&self) -> Option<&(dyn Error + Send + Sync + 'static)> {
        match &self.0 {
            Repr::Private(error) => Some(&**error),
            Repr::Public { .. } => None,
        }
    }

    /// The text that the caller will see, if the author chose one.
    pub fn public_text(&self) -> Option<&str> {
        match &self.0 {
            Repr::Private(_) => None,
            Repr::Public { text, .. } => Some(text),
        }
    }

    /// The code that the caller will see, if the author chose one.
    pub fn code(&self) -> Option<&str> {
        match &self.0 {
            Repr::Private(_) => None,
            Repr::Public { code, .. } => code.as_deref(),
        }
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for LookupError {
    fn from(error: E) -> Self {
        Self(Repr::Private(error.into()))
    }
}

/// Shows the error with all of its causes.
impl fmt::Display for LookupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Public { text, .. } => f.write_str(text),
            Repr::Private(error) => {
                write!(f, "{error}")?;
                iter::successors(error.source(), |&cause| cause.source())
                    .try_for_each(|cause| write!(f, ": {cause}"))
            }
        }
    }
}

impl fmt::Debug for LookupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LookupError").field(&self.to_string()).finish()
    }
}
