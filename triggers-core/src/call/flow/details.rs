//! Finds the details of a flow's lookups, and follows values to a node.

use std::collections::HashMap;

use triggers_cel::Origin;

use super::analysis::Analysis;
use super::checked::Contents;
use super::values::{Constant, Detailed, FormatClash, NodeDetails, Values};
use super::work::{TooLarge, Work};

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

    pub(super) fn find_format_clashes(
        &self,
        details: &[NodeDetails<'_>],
        work: &mut Work,
    ) -> Result<Vec<FormatClash>, TooLarge> {
        let format_of = |place: usize| self.detailed[place].details.format.as_ref();
        let mut clashes = Vec::new();
        for (node, all_checked) in self.checked.iter().enumerate() {
            for ((name, bound), checked) in self.flow.nodes[node].bindings.iter().zip(all_checked) {
                let param = details[node].param(&name.text).filter(|&it| format_of(it).is_some());
                let (Some(param), Some(span)) = (param, bound.span()) else { continue };
                let differs =
                    |&it: &usize| format_of(it).is_some() && format_of(it) != format_of(param);
                let results = self.values_of(&checked.origins(bound), node, work)?.results;
                if let Some(result) = results.into_iter().find(differs) {
                    clashes.push(FormatClash { node, span: span.clone(), result, param });
                }
            }
        }
        Ok(clashes)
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
                (Origin::Field(name) | Origin::ItemOf(name), _, Some(facts)) => {
                    let definitions = self.definitions_of(name, facts, work)?;
                    values.has_others |= definitions.is_none();
                    for definition in definitions.unwrap_or_default() {
                        let Contents { values: whole, items, .. } = &self.contents[definition];
                        let given = if origin == Origin::Field(name) { whole } else { items };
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
