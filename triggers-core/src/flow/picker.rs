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
        let offers = self.fields.iter().enumerate().filter(|(id, _)| facts.is_available(*id)).map(
            |(id, field)| {
                let mut origins = match facts.providers(id) {
                    Providers::One(only) => vec![only],
                    _ => self.origins(index, id).collect(),
                };
                origins.sort_unstable();
                let (types, present) = (facts.types(id), facts.types(id).without(Types::NULL));
                Offer {
                    name: &field.name,
                    ty: if present.is_empty() { types } else { present }.to_string(),
                    optional: types.has(Types::NULL),
                    origins: origins
                        .into_iter()
                        .map(|origin| &*self.flow.nodes[origin].id.text)
                        .collect(),
                }
            },
        );
        Some(offers.collect())
    }

    /// The id of each node, in the order in which they are written.
    pub fn node_ids(&self) -> impl Iterator<Item = &str> {
        self.flow.nodes.iter().map(|node| &*node.id.text)
    }
}
