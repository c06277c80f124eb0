//! What the analysis finds out about each definition and each binding.

use triggers_cel::{CompileError, Origin, Program, Types};

use super::model::Bound;
use super::values::Values;
use crate::declare::field_type::FieldType;

/// What a definition may give its field.
#[derive(Clone, Default)]
pub(super) struct Contents {
    pub(super) types: Types,
    pub(super) values: Values,
    /// If it is a list, its items; if it is a map, its keys.
    pub(super) items: Values,
}

/// A binding, against the fields that reach its node.
pub(super) struct Checked<'a> {
    /// The fields that it reads and may not. Each has its own finding, and counts as `dyn`.
    pub(super) unavailable: Vec<&'a str>,
    /// `dyn` if it is faulty.
    pub(super) types: Types,
    /// `None` if it is no expression.
    pub(super) program: Option<Result<Program, CompileError>>,
    /// If it is a lookup's declared param, the type that it must give.
    pub(super) declared: Option<FieldType>,
}

impl Checked<'_> {
    /// What its value may be.
    pub(super) fn origins<'b>(&'b self, bound: &'b Bound) -> Vec<Origin<'b>> {
        match (bound, &self.program) {
            (Bound::Field(field), _) => vec![Origin::Field(&field.text)],
            (_, Some(Ok(program))) => program.origins(),
            _ => vec![Origin::Other],
        }
    }

    /// What the items of its list, or the keys of its map, may be.
    pub(super) fn item_origins<'b>(&'b self, bound: &'b Bound) -> Vec<Origin<'b>> {
        match (bound, &self.program) {
            _ if !self.types.intersects(Types::COMPOUND | Types::DYN) => Vec::new(),
            (Bound::Field(field), _) => vec![Origin::ItemOf(&field.text)],
            (_, Some(Ok(program))) => program.item_origins(),
            _ => vec![Origin::Other],
        }
    }
}
