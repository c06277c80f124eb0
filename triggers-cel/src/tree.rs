//! An expression as a tree, with its names resolved and its macros as loops.

use std::sync::Arc;

use crate::pattern::Pattern;
use crate::signatures::Function;
use crate::value::Value;

pub(crate) struct Tree {
    pub(crate) root: Node,
    pub(crate) names: Vec<Name>,
}

/// A name that an expression reads: a field's, or a type's.
pub(crate) struct Name {
    pub(crate) text: String,
    /// As `int` is in `type(x) == int` and in `type(x) in [int, double]`.
    pub(crate) is_beside_a_type_call: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) operands: Vec<Node>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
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
pub(crate) enum Macro {
    All,
    Exists,
    ExistsOne,
    /// `map` and `filter`.
    Collect,
}

impl Node {
    pub(crate) fn leaf(kind: Kind) -> Self {
        Self { kind, operands: Vec::new() }
    }

    pub(crate) fn constant(&self) -> Option<&Value<'static>> {
        if let Kind::Constant(value) = &self.kind { Some(value) } else { None }
    }

    /// Whether it is a comparison, a search, `&&` or `||`, which give a bool or an error.
    #[inline]
    pub(crate) fn is_a_test(&self) -> bool {
        match self.kind {
            Kind::Call { function, .. } => function.is_a_test(),
            Kind::And | Kind::Or | Kind::Matches(_) => true,
            _ => false,
        }
    }

    pub(crate) fn function(&self) -> Option<Function> {
        if let Kind::Call { function, .. } = self.kind { Some(function) } else { None }
    }
}
