//! The field picker: what a node may bind.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::Value as Json;
use triggers_cel::Types;

use super::analysis::Analysis;
use super::values::{Constant, Values};

/// A field that every path to a node provides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Offer<'a> {
    /// Its name on the record.
    pub name: &'a str,
    /// Such as `string`; `int or string` if paths differ; `dyn` if an expression leaves it open.
    #[serde(rename = "type")]
    pub ty: String,
    /// It may be absent, so a param can take it only through an expression that handles `null`.
    pub optional: bool,
    /// The ids of the nodes that its value may come from.
    pub origins: Vec<&'a str>,
    /// If it holds an enum: the enum's values, and then any constants that mappings give it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Json>,
    /// It may also have a value that is not among `values`. It is false if there are none.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
    /// Such as `unix-millis`, if every result that it may come from has that format.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<&'a str>,
}

impl Analysis<'_> {
    /// The fields that the node with this id may bind, in the order in which the flow adds them.
    /// `None` if there is no such node.
    pub fn fields(&self, node: &str) -> Option<Vec<Offer<'_>>> {
        let index = *self.graph.by_id.get(node)?;
        let Some(facts) = &self.incoming[index] else { return Some(Vec::new()) };
        let available = (0..self.record.fields.len()).filter(|&field| facts.is_available(field));
        let offer = |field| self.offer(field, &Vec::from_iter(self.reaching(field, facts)));
        Some(available.map(offer).collect())
    }

    fn offer(&self, field: usize, definitions: &[usize]) -> Offer<'_> {
        let (mut origins, mut values) = (Vec::new(), Values::default());
        for &definition in definitions {
            origins.push(self.record.definitions[definition].node);
            values.add(&self.contents[definition].values);
        }
        origins.sort_unstable();
        let types = self.types_given_by(definitions);
        let when_present = types.without(Types::NULL);

        let results = || values.results.iter().map(|&result| &self.detailed[result]);
        let is_enum = results().any(|result| result.is_enum());
        let mut listed: Vec<_> = results().flat_map(|it| &it.details.values).cloned().collect();
        listed.extend(values.constants.iter().filter(|_| is_enum).map(Constant::to_json));
        let mut seen = HashSet::new();
        listed.retain(|value| seen.insert(value.clone()));
        let mut formats = results().map(|result| result.details.format.as_deref());
        let format = formats.next().flatten();
        let is_one_format = !values.has_others && formats.all(|other| other == format);
        Offer {
            name: &self.record.fields[field].name,
            ty: if when_present == Types::NONE { types } else { when_present }.to_string(),
            optional: types.intersects(Types::NULL),
            origins: origins.iter().map(|&node| &*self.flow.nodes[node].id.text).collect(),
            values: listed,
            open: is_enum && (values.has_others || results().any(|result| !result.is_closed())),
            format: format.filter(|_| is_one_format),
        }
    }

    /// The id of each node, in the order in which they are written.
    pub fn node_ids(&self) -> impl Iterator<Item = &str> {
        self.flow.nodes.iter().map(|node| &*node.id.text)
    }
}
