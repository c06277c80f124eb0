//! Which values a field may have: those of an enum result, and the constants of mappings.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value as Json;
use triggers_cel::Origin;

use super::work::Work;
use crate::declare::manifest::FieldDetails;
use crate::declare::wire::number::whole_number;

/// A field that is given more constants than this may have any value.
const MOST_CONSTANTS: usize = 256;

/// A value of a kind that an enum can have.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Constant {
    String(Arc<str>),
    Int(i64),
}

/// A lookup's param or result that has details.
pub(super) struct Detailed<'a> {
    pub(super) service: &'a str,
    pub(super) lookup: &'a str,
    pub(super) field: &'a str,
    pub(super) is_param: bool,
    pub(super) details: &'a FieldDetails,
    pub(super) listed: BTreeSet<Constant>,
}

/// The fields with details of one node's lookup, each by its place in `Analysis::detailed`.
#[derive(Clone, Default)]
pub(super) struct NodeDetails<'a>(pub(super) Rc<HashMap<(bool, &'a str), usize>>);

#[derive(Clone, Default)]
pub(super) struct Values {
    /// The results that it may be a copy of, each by its place in `Analysis::detailed`.
    pub(super) results: BTreeSet<usize>,
    pub(super) constants: BTreeSet<Constant>,
    /// It may also have a value of which nothing is known.
    pub(super) has_others: bool,
}

/// A constant that is bound to an enum param, or compared with an enum result.
pub(super) struct Use {
    pub(super) node: usize,
    pub(super) span: Range<usize>,
    pub(super) value: Constant,
    /// The param, or each result that it is compared with, by its place in `Analysis::detailed`.
    pub(super) enums: Vec<usize>,
    pub(super) fit: Fit,
}

/// A result that is bound, unchanged, to a param of another format. Both are places in
/// `Analysis::detailed`.
pub(super) struct FormatClash {
    pub(super) node: usize,
    pub(super) span: Range<usize>,
    pub(super) result: usize,
    pub(super) param: usize,
}

/// Whether a constant is one of the enum's values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Possible,
    /// It is not, but it comes through a field that may also have a value that is. A condition
    /// could keep the others away.
    WrongOnSomePaths,
    Wrong,
}

impl Constant {
    pub(super) fn of(origin: Origin<'_>) -> Option<Self> {
        match origin {
            Origin::String(text) => Some(Self::String(text.into())),
            Origin::Int(number) => Some(Self::Int(number)),
            _ => None,
        }
    }

    pub(super) fn from_json(value: &Json) -> Option<Self> {
        match value {
            Json::String(text) => Some(Self::String(text.as_str().into())),
            Json::Number(number) => whole_number(number)?.try_into().ok().map(Self::Int),
            _ => None,
        }
    }

    pub(super) fn to_json(&self) -> Json {
        match self {
            Self::String(text) => (**text).into(),
            Self::Int(number) => (*number).into(),
        }
    }

    /// The work of making, comparing or copying it.
    pub(super) fn cost(&self) -> usize {
        Work::NAME + if let Self::String(text) = self { text.len() * Work::ENTRY } else { 0 }
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_json().fmt(f)
    }
}

impl Detailed<'_> {
    pub(super) fn is_enum(&self) -> bool {
        !self.details.values.is_empty()
    }

    /// Whether it is an enum with no values but those that are listed.
    pub(super) fn is_closed(&self) -> bool {
        self.is_enum() && !if self.is_param { self.details.catch_all } else { self.details.open }
    }

    /// Whether the param accepts this value, or the result can have it.
    pub(super) fn allows(&self, value: &Constant) -> bool {
        !self.is_closed() || self.listed.contains(value)
    }
}

impl NodeDetails<'_> {
    pub(super) fn param(&self, name: &str) -> Option<usize> {
        self.0.get(&(true, name)).copied()
    }

    pub(super) fn result(&self, name: &str) -> Option<usize> {
        self.0.get(&(false, name)).copied()
    }
}

impl Values {
    pub(super) fn any() -> Self {
        Self { has_others: true, ..Self::default() }
    }

    pub(super) fn of(constant: Constant) -> Self {
        Self { constants: [constant].into(), ..Self::default() }
    }

    pub(super) fn of_result(result: usize) -> Self {
        Self { results: [result].into(), ..Self::default() }
    }

    /// Adds the other's, and says whether that changed anything.
    pub(super) fn add(&mut self, other: &Self) -> bool {
        let size =
            |values: &Self| (values.results.len(), values.constants.len(), values.has_others);
        let before = size(self);
        self.results.extend(&other.results);
        other.constants.iter().for_each(|constant| self.add_constant(constant));
        self.has_others |= other.has_others;
        size(self) != before
    }

    pub(super) fn add_constant(&mut self, constant: &Constant) {
        if self.constants.len() < MOST_CONSTANTS {
            self.constants.insert(constant.clone());
        } else if !self.has_others {
            self.has_others = !self.constants.contains(constant);
        }
    }
}
