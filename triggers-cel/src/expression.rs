//! A parsed expression, and what each of its names stands for.

use std::fmt;
use std::sync::Arc;

use crate::error::{CompileError, CompileErrorKind};
use crate::fields::Fields;
use crate::tree::{Name, Tree};
use crate::types::Types;

const TYPE_NAMES: [&str; 10] =
    ["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];

/// An expression that has been parsed, and not yet checked. Cloning it is cheap.
#[derive(Clone)]
pub struct Expression {
    pub(crate) source: Arc<str>,
    pub(crate) tree: Arc<Tree>,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Meaning {
    Field(Types),
    Type(&'static str),
}

impl Expression {
    /// Each name that it reads, once. A type's name, such as `int`, is among them, since a field
    /// may have that name too.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.tree.names.iter().map(|name| &*name.text)
    }

    /// The fields that it reads and `fields` lacks.
    pub fn undeclared(&self, fields: &Fields) -> Vec<&str> {
        let names = self.tree.names.iter();
        names.filter(|name| meaning(name, fields).is_none()).map(|name| &*name.text).collect()
    }

    pub(crate) fn meanings(&self, fields: &Fields) -> Result<Vec<Meaning>, CompileError> {
        let unknown = |Name { text, .. }: &Name| {
            let reason = format!("reads `{text}`, which is not a declared field");
            CompileError::new(CompileErrorKind::UnknownField, reason)
        };
        let names = self.tree.names.iter();
        names.map(|name| meaning(name, fields).ok_or_else(|| unknown(name))).collect()
    }
}

fn meaning(name: &Name, fields: &Fields) -> Option<Meaning> {
    if let Some(types) = fields.get(&name.text) {
        return Some(Meaning::Field(types));
    }
    match TYPE_NAMES.into_iter().find(|ty| *ty == name.text) {
        Some(ty) if !fields.is_open() || name.is_beside_a_type_call => Some(Meaning::Type(ty)),
        _ => fields.is_open().then_some(Meaning::Field(Types::DYN)),
    }
}

impl Meaning {
    /// A type's name has none, as it is not on the record.
    pub(crate) fn field_types(self) -> Types {
        if let Self::Field(types) = self { types } else { Types::NONE }
    }
}

impl fmt::Debug for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Expression").field(&self.source).finish()
    }
}
