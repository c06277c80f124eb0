//! The declared fields of a record.

use std::collections::HashMap;

use crate::types::Types;

/// The fields that an expression may read, each with its types.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    declared: HashMap<String, Types>,
    is_open: bool,
}

impl Fields {
    /// No fields.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares a field.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, types: Types) -> Self {
        self.declared.insert(name.into(), types);
        self
    }

    /// Lets an expression read any other name too, as a field of type `dyn`. A type's name, such as
    /// `list`, is then a field's as well, unless the expression compares it with a call of `type`.
    #[must_use]
    pub fn open(self) -> Self {
        Self { is_open: true, ..self }
    }

    pub(crate) fn get(&self, name: &str) -> Option<Types> {
        self.declared.get(name).copied()
    }

    pub(crate) fn is_open(&self) -> bool {
        self.is_open
    }
}

impl<Name: Into<String>> FromIterator<(Name, Types)> for Fields {
    fn from_iter<I: IntoIterator<Item = (Name, Types)>>(fields: I) -> Self {
        fields.into_iter().fold(Self::new(), |fields, (name, types)| fields.with(name, types))
    }
}
