//! An expression as a tree, with its names resolved and its macros as loops.

use std::sync::Arc;

use super::pattern::Pattern;
use super::signatures::Function;
use super::value::Value;

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) operands: Vec<Node>,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Constant(Value<'static>),
    /// By its index among the expression's names.
    Name(usize),
    /// A loop's variable, by how many loops are around that loop.
    Local(usize),
    List,
    /// The operands are a key, its value, the next key, and so on.
    Map,
    Member(String),
    HasMember(String),
    And,
    Or,
    /// `a ? b : c`
    Choice,
    /// A method's receiver is its first operand.
    Call {
        function: Function,
        is_method: bool,
    },
    /// `matches` with a literal pattern, which is compiled once.
    Matches(Arc<Pattern>),
    /// The operands are what it ranges over, then a test, and for `Collect` the item to keep.
    Loop(Macro),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Macro {
    All,
    Exists,
    ExistsOne,
    /// `map` and `filter`.
    Collect,
}

impl Node {
    pub(super) fn leaf(kind: Kind) -> Self {
        Self { kind, operands: Vec::new() }
    }

    pub(super) fn constant(&self) -> Option<&Value<'static>> {
        if let Kind::Constant(value) = &self.kind { Some(value) } else { None }
    }

    pub(super) fn function(&self) -> Option<Function> {
        if let Kind::Call { function, .. } = self.kind { Some(function) } else { None }
    }
}
