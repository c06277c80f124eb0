//! One row of a derived struct's field table.

use std::any::Any;

use super::reader::Value;
use super::writer::Write;
use crate::field::FieldType;

/// A field's name and all that its type says. The declaration, the codec and the compile-time
/// checks each read this one row.
#[derive(Clone, Copy)]
pub struct Column {
    /// The key on the wire, which needs no escaping.
    pub name: &'static str,
    /// What its type says.
    pub shape: Shape,
}

/// What a field's Rust type says, with the type itself erased.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The type in the manifest. It means nothing unless `is_scalar`.
    pub(crate) declared: FieldType,
    pub(crate) required: bool,
    pub(crate) is_scalar: bool,
    /// Whether a param, or a result field, of this type passes without a word. rustc's const
    /// interpreter is slow, so these are worked out once for each type, not for each field.
    pub(crate) passes_as_param: bool,
    pub(crate) passes_as_result: bool,
    /// Completes "param `x` must be ..".
    pub(crate) expected: &'static str,
    pub(crate) fill: Option<Fill>,
    pub(crate) send: Option<Write<dyn Any>>,
}

/// Operations on the `Option<T>` that a param is decoded into.
#[derive(Clone, Copy)]
pub struct Fill {
    /// Reads a value into the slot, and says whether the slot was empty.
    pub(crate) read: fn(&mut dyn Any, Value<'_, '_>) -> Option<bool>,
    pub(crate) is_filled: fn(&dyn Any) -> bool,
}
