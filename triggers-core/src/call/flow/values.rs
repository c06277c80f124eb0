//! Which values a field may have: those of an enum result, and the constants of mappings.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value as Json;
use triggers_cel::Origin;

use super::analysis::Analysis;
use super::work::{TooLarge, Work};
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
    listed: BTreeSet<Constant>,
}

/// The fields with details of one node's lookup, each by its place in [`Analysis::detailed`].
#[derive(Clone, Default)]
pub(super) struct NodeDetails<'a>(Rc<HashMap<(bool, &'a str), usize>>);

#[derive(Clone, Default)]
pub(super) struct Values {
    /// The results that it may be a copy of, each by its place in [`Analysis::detailed`].
    pub(super) results: BTreeSet<usize>,
    pub(super) constants: BTreeSet<Constant>,
    /// It may also have a value of which nothing is known.
    pub(super) has_others: bool,
}

impl Constant {
    pub(super) fn of(origin: Origin<'_>) -> Option<Self> {
        match origin {
            Origin::String(text) => Some(Self::String(text.into())),
            Origin::Int(number) => Some(Self::Int(number)),
            _ => None,
        }
    }

    fn from_json(value: &Json) -> Option<Self> {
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

    fn add_constant(&mut self, constant: &Constant) {
        if self.constants.len() < MOST_CONSTANTS {
            self.constants.insert(constant.clone());
        } else if !self.has_others {
            self.has_others = !self.constants.contains(constant);
        }
    }
}

impl<'a> Analysis<'a> {
    /// Fills in [`detailed`](Self::detailed), and gives each node's part of it.
    pub(super) fn find_details(
        &mut self,
        work: &mut Work,
    ) -> Result<Vec<NodeDetails<'a>>, TooLarge> {
        let mut by_lookup = HashMap::new();
        let mut by_node = vec![NodeDetails::default(); self.flow.nodes.len()];
        for (node, details) in self.flow.nodes.iter().zip(&mut by_node) {
            let Some(call) = &node.call else { continue };
            work.spend(Work::NAME)?;
            let (service, lookup) = (&*call.service.text, &*call.lookup.text);
            let known = by_lookup.entry((service, lookup));
            *details = known.or_insert_with(|| self.add_details(service, lookup)).clone();
        }
        Ok(by_node)
    }

    fn add_details(&mut self, service: &'a str, lookup: &'a str) -> NodeDetails<'a> {
        let manifest = self.by_service.get(service).copied();
        let Some(all) = manifest.and_then(|manifest| manifest.field_details.get(lookup)) else {
            return NodeDetails::default();
        };
        let mut places = HashMap::new();
        for (is_param, fields) in [(true, &all.params), (false, &all.result_fields)] {
            for (field, details) in fields {
                let listed = details.values.iter().filter_map(Constant::from_json).collect();
                places.insert((is_param, &**field), self.detailed.len());
                self.detailed.push(Detailed { service, lookup, field, is_param, details, listed });
            }
        }
        NodeDetails(places.into())
    }

    /// The values that may come from these origins, at this node.
    pub(super) fn values_of(
        &self,
        origins: &[Origin<'_>],
        node: usize,
        work: &mut Work,
    ) -> Result<Values, TooLarge> {
        let mut values = Values::default();
        for &origin in origins {
            match (origin, Constant::of(origin), &self.incoming[node]) {
                (Origin::Null, ..) => {}
                (_, Some(constant), _) => {
                    work.spend(constant.cost())?;
                    values.add_constant(&constant);
                }
                (Origin::Field(name), _, Some(facts)) => {
                    let definitions = self.definitions_of(name, facts, work)?;
                    values.has_others |= definitions.is_none();
                    for definition in definitions.unwrap_or_default() {
                        let given = &self.contents[definition].values;
                        work.spend(
                            (given.results.len() + given.constants.len()) * 4 * Work::ENTRY,
                        )?;
                        values.add(given);
                    }
                }
                _ => values.has_others = true,
            }
        }
        Ok(values)
    }
}
