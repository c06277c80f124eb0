//! The field picker: what a node may bind.

use serde::Serialize;

use super::analysis::Analysis;
use super::facts::Providers;
use crate::cel::Types;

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
}

impl Analysis<'_> {
    /// The fields that the node with this id may bind, in the order in which the flow adds them.
    /// `None` if there is no such node.
    pub fn fields(&self, node: &str) -> Option<Vec<Offer<'_>>> {
        let index = *self.graph.by_id.get(node)?;
        let Some(facts) = &self.incoming[index] else { return Some(Vec::new()) };
        let mut offers = Vec::new();
        for field in (0..self.fields.len()).filter(|&field| facts.is_available(field)) {
            let mut origins = match facts.providers(field) {
                Providers::One(only) => vec![only],
                _ => self.origins(index, field).collect(),
            };
            origins.sort_unstable();
            let types = facts.types(field);
            let when_present = types.without(Types::NULL);
            offers.push(Offer {
                name: &self.fields[field].name,
                ty: if when_present.is_empty() { types } else { when_present }.to_string(),
                optional: types.has(Types::NULL),
                origins: origins.iter().map(|&node| &*self.flow.nodes[node].id.text).collect(),
            });
        }
        Some(offers)
    }

    /// The id of each node, in the order in which they are written.
    pub fn node_ids(&self) -> impl Iterator<Item = &str> {
        self.flow.nodes.iter().map(|node| &*node.id.text)
    }
}
