//! One row of a derived struct's field table.

use std::any::Any;

use super::reader::Value;
use super::writer::Write;
use crate::field::{FieldType, InputField};

/// A field's key and all that its type says. The declaration, the codec and the compile-time
/// checks each read this one row.
#[derive(Clone, Copy)]
pub struct Column {
    /// `,"name":`, ready to be matched against a request.
    pub key: &'static str,
    /// What its type says.
    pub shape: Shape,
}

/// What a field's Rust type says, with the type itself erased.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The type in the manifest; `None` if the Rust type is no scalar.
    pub(crate) declared: Option<FieldType>,
    pub(crate) optional: bool,
    /// The type has been refused at its own definition, so its uses say nothing more.
    pub(crate) excused: bool,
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

impl Column {
    pub(crate) const fn name(&self) -> &'static str {
        let (_, quoted) = self.key.split_at(r#",""#.len());
        quoted.split_at(quoted.len() - r#"":"#.len()).0
    }

    pub(crate) const fn declared(&self) -> FieldType {
        match self.shape.declared {
            Some(ty) => ty,
            // The field is refused, so no program that holds this value will be built.
            None => FieldType::String,
        }
    }

    pub(crate) const fn declaration(&self) -> InputField {
        InputField { name: self.name(), ty: self.declared(), required: !self.shape.optional }
    }
}
