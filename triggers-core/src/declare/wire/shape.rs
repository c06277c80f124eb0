//! One field's codec, with its Rust type erased.

use std::any::Any;

use super::form::{AskWanted, Form, ListValues};
use super::reader::Value;
use super::writer::Write;
use crate::declare::field_type::FieldType;

/// How one field is declared, read and written.
#[derive(Clone, Copy)]
pub struct Shape {
    pub(crate) form: Form,
    /// The type in the manifest, which `#[manifest(type = "..")]` may have changed.
    pub(crate) declared: FieldType,
    pub(crate) required: bool,
    /// It is one of the standard library's scalars, and not an `Option` of one.
    pub(crate) is_builtin: bool,
    pub(crate) fill: Option<Fill>,
    pub(crate) send: Option<Write<dyn Any>>,
}

/// Operations on the slot that a field is decoded into, which is an `Option` of the field's type.
#[derive(Clone, Copy)]
pub(crate) struct Fill {
    /// Reads a value into the slot, and says whether the slot was empty.
    pub(crate) read: fn(&mut dyn Any, Value<'_, '_>) -> Option<bool>,
    /// Gives an absent optional its `None`, and says whether the slot now has a value.
    pub(crate) finish: fn(&mut dyn Any) -> bool,
}

impl Shape {
    /// The shape of no field. It fills a place where only the type matters.
    pub(crate) const BLANK: Self = Self::new(Form::new(FieldType::String, ""), true);

    /// A shape that neither reads nor writes. Its caller adds `fill`, `send` or both.
    pub(crate) const fn new(form: Form, required: bool) -> Self {
        let is_builtin = form.is_standard && required;
        Self { form, declared: form.ty, required, is_builtin, fill: None, send: None }
    }

    /// Applies `#[manifest(type = "..")]`.
    pub const fn declared_as(self, declared: FieldType) -> Self {
        Self { declared, ..self }
    }

    /// Adds what the serde impls of a field's type can tell of it.
    pub const fn with(self, values: Option<ListValues>, wanted: Option<AskWanted>) -> Self {
        Self { form: self.form.with(values, wanted), ..self }
    }
}
