//! What a field's Rust type says about it.

use std::any::Any;
use std::fmt;

use super::reader::Value;
use super::writer::Write;
use crate::field_type::FieldType;

/// What a field's Rust type says, with the type itself erased.
#[derive(Clone, Copy)]
pub struct Shape {
    pub(crate) kind: Kind,
    /// The type in the manifest.
    pub(crate) declared: FieldType,
    pub(crate) required: bool,
    pub(crate) expected: Expected,
    /// The type has checks of its own that reading it would pass over.
    pub(crate) hides_checks: bool,
    /// It is one of the standard library's scalars, and no option converts it.
    pub(crate) is_builtin: bool,
    pub(crate) fill: Option<Fill>,
    pub(crate) send: Option<Write<dyn Any>>,
}

/// Whether a type may be a field. A type that may not still has a shape, so that its refusal is
/// the only error.
#[derive(Clone, Copy)]
pub enum Kind {
    Scalar,
    NotFlat,
    /// A time under `display`.
    DisplayedTime,
    /// It has been refused elsewhere already.
    Excused,
}

/// Operations on the slot that a field is decoded into, which is an `Option` of the field's type.
#[derive(Clone, Copy)]
pub struct Fill {
    /// Reads a value into the slot, and says whether the slot was empty.
    pub(crate) read: fn(&mut dyn Any, Value<'_, '_>) -> Option<bool>,
    /// Gives an absent optional its `None`, and says whether the slot now has a value.
    pub(crate) finish: fn(&mut dyn Any) -> bool,
}

/// Completes the sentence "param `x` must be ..".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expected {
    pub(crate) form: &'static str,
    /// The Rust type whose own parsing or validation may still refuse the value.
    pub(crate) judged_by: Option<&'static str>,
}

impl Expected {
    pub(crate) const fn form(form: &'static str) -> Self {
        Self { form, judged_by: None }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.form)?;
        match self.judged_by {
            Some(ty) => write!(f, " that is a valid `{ty}`"),
            None => Ok(()),
        }
    }
}
