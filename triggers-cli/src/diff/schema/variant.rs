//! One member of a normal form: a JSON type, and what a value of that type must satisfy.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::list::List;
use super::number::{Bound, Number, Side, canonical};

pub type NodeId = usize;

/// Subschemas that all apply to one value. With none, any value will do.
pub type AllOf = Vec<NodeId>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Boolean,
    Number,
    String,
    Array,
    Object,
    #[default]
    Null,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Boolean, Self::Number, Self::String, Self::Array, Self::Object, Self::Null];

    pub fn name(self) -> &'static str {
        ["boolean", "number", "string", "array", "object", "null"][self as usize]
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Boolean,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
            Value::Null => Self::Null,
        }
    }

    /// The keywords of its inclusive bounds, low and high.
    pub fn bound_keywords(self) -> [&'static str; 2] {
        match self {
            Self::String => ["minLength", "maxLength"],
            Self::Array => ["minItems", "maxItems"],
            Self::Object => ["minProperties", "maxProperties"],
            _ => ["minimum", "maximum"],
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Variant<'a> {
    pub kind: Kind,
    /// Where it is written, unless it is the whole of its kind.
    pub origin: Option<NodeId>,
    pub is_integer: bool,
    /// From `enum` or `const`, in canonical JSON.
    pub values: Option<BTreeSet<String>>,
    /// On the number, or on the length.
    pub bounds: [Option<Bound>; 2],
    pub fields: BTreeMap<&'a str, AllOf>,
    pub required: BTreeSet<&'a str>,
    pub prefix: Vec<AllOf>,
    /// For the keys that are not `fields`, or the items after `prefix`.
    pub rest: AllOf,
    /// Sorted by label.
    pub facets: Vec<Facet<'a>>,
}

/// A keyword that is only checked for being the same, such as `pattern` or `not`.
#[derive(Clone, Debug)]
pub struct Facet<'a> {
    pub keyword: &'a str,
    /// All of its value that is not a subschema.
    pub literal: String,
    pub subschemas: List<AllOf>,
}

impl<'a> Facet<'a> {
    pub fn label(&self) -> (&'a str, &str) {
        (self.keyword, &self.literal)
    }
}

impl<'a> Variant<'a> {
    pub fn type_name(&self) -> &'static str {
        if self.is_integer { "integer" } else { self.kind.name() }
    }

    /// Whether it asks nothing beyond its type and its `values`.
    pub fn is_plain(&self) -> bool {
        self.bounds == [None; 2]
            && self.fields.is_empty()
            && self.required.is_empty()
            && self.prefix.is_empty()
            && self.rest.is_empty()
            && self.facets.is_empty()
    }

    pub fn is_whole_kind(&self) -> bool {
        self.is_plain() && self.values.is_none() && !self.is_integer
    }

    /// Whether it takes any value of its kind that fits exactly one branch of a `oneOf`.
    pub fn asks_only_for_one_of(&self) -> bool {
        !self.facets.is_empty()
            && self.facets.iter().all(|facet| facet.keyword == "oneOf")
            && Self { facets: Vec::new(), ..self.clone() }.is_whole_kind()
    }

    pub fn has_field(&self, name: &str) -> bool {
        self.fields.contains_key(name) || self.required.contains(name)
    }

    pub fn field_names(&self) -> BTreeSet<&'a str> {
        self.fields.keys().chain(&self.required).copied().collect()
    }

    pub fn field(&self, name: &str) -> &AllOf {
        self.fields.get(name).unwrap_or(&self.rest)
    }

    pub fn item(&self, index: usize) -> &AllOf {
        self.prefix.get(index).unwrap_or(&self.rest)
    }

    /// Applies an `enum` or a `const`.
    pub fn limit_to(&mut self, listed: &[Value]) {
        let of_this_kind = listed.iter().filter(|value| Kind::of(value) == self.kind);
        let mut values: BTreeSet<_> = of_this_kind.map(canonical).collect();
        if let Some(earlier) = &self.values {
            values.retain(|value| earlier.contains(value));
        }
        self.values = Some(values);
    }

    pub fn with_facet(&self, facet: &Facet<'a>) -> Self {
        Self { facets: self.facets.iter().chain([facet]).cloned().collect(), ..self.clone() }
    }

    /// What it costs to copy.
    pub fn size(&self) -> usize {
        let subschemas =
            self.fields.values().chain(&self.prefix).chain([&self.rest]).map(|all| 1 + all.len());
        subschemas.sum::<usize>()
            + self.required.len()
            + self.facets.iter().map(|facet| 1 + facet.literal.len() / 16).sum::<usize>()
            + self.values.as_ref().map_or(0, BTreeSet::len)
    }

    /// What satisfies both, which are of one kind.
    pub fn and(&self, other: &Self) -> Self {
        let both = |a: &AllOf, b: &AllOf| {
            a.iter().chain(b.iter().filter(|node| !a.contains(node))).copied().collect()
        };
        Self {
            kind: self.kind,
            origin: if self.size() < other.size() { other.origin } else { self.origin },
            is_integer: self.is_integer || other.is_integer,
            values: match (&self.values, &other.values) {
                (Some(a), Some(b)) => Some(a & b),
                (a, b) => a.as_ref().or(b.as_ref()).cloned(),
            },
            bounds: Side::BOTH
                .map(|side| side.tighter(self.bounds[side as usize], other.bounds[side as usize])),
            fields: self
                .fields
                .keys()
                .chain(other.fields.keys())
                .map(|name| (*name, both(self.field(name), other.field(name))))
                .collect(),
            required: &self.required | &other.required,
            prefix: (0..self.prefix.len().max(other.prefix.len()))
                .map(|index| both(self.item(index), other.item(index)))
                .collect(),
            rest: both(&self.rest, &other.rest),
            facets: [&self.facets[..], &other.facets].concat(),
        }
    }

    /// Normalises it, so that equal variants look alike. `None` if its list of values is empty.
    pub fn settled(mut self) -> Option<Self> {
        if let Some(values) = &mut self.values {
            values.retain(|value| !(self.is_integer && value.contains('.')));
            self.is_integer =
                self.kind == Kind::Number && !values.iter().any(|value| value.contains('.'));
            match (self.kind, values.len()) {
                (_, 0) => return None,
                (Kind::Null, _) | (Kind::Boolean, 2) => self.values = None,
                _ => {}
            }
        }
        if self.is_integer {
            self.bounds = Side::BOTH
                .map(|side| self.bounds[side as usize].map(|bound| side.on_integers(bound)));
        }
        if self.kind == Kind::Array
            && self.bounds[Side::High as usize]
                .is_some_and(|bound| Some(bound.limit) <= Number::of(&self.prefix.len().into()))
        {
            self.rest.clear();
        }
        self.facets
            .sort_by(|a, b| (a.label(), &a.subschemas[..]).cmp(&(b.label(), &b.subschemas[..])));
        self.facets.dedup_by(|a, b| a.label() == b.label() && a.subschemas == b.subschemas);
        Some(self)
    }
}
