//! Numbers the fields that a flow's nodes add to the record.

use std::collections::HashMap;
use std::ops::Range;

use super::model::{Flow, Kind, Node};
use super::work::{MOST_NODES_TIMES_FIELDS, TooLarge, Work};
use crate::call::binding::merged_name;
use crate::declare::manifest::Declaration;

#[derive(Default)]
pub(super) struct RecordFields {
    /// In the order in which the flow first adds them.
    pub(super) fields: Vec<RecordField>,
    pub(super) ids: HashMap<String, usize>,
    /// Those of one field are next to each other.
    pub(super) definitions: Vec<Definition>,
    /// For each node, the definitions that it makes, in the order in which it lists them.
    pub(super) by_node: Vec<Vec<usize>>,
}

pub(super) struct RecordField {
    pub(super) name: String,
    pub(super) definitions: Range<usize>,
}

/// One node giving one field its value.
#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub(super) field: usize,
    pub(super) node: usize,
}

impl RecordFields {
    /// `order` has each node once.
    pub(super) fn new(
        flow: &Flow,
        declarations: &[Option<&Declaration>],
        order: impl Iterator<Item = usize>,
        work: &mut Work,
    ) -> Result<Self, TooLarge> {
        let mut record = Self { by_node: vec![Vec::new(); flow.nodes.len()], ..Self::default() };
        // For each field, each node that adds it, and its place in that node's list.
        let mut providers: Vec<Vec<(usize, usize)>> = Vec::new();
        for node in order {
            let names = added_names(&flow.nodes[node], declarations[node], work)?;
            record.by_node[node] = vec![0; names.len()];
            for (position, name) in names.into_iter().enumerate() {
                let id = *record.ids.entry(name).or_insert_with_key(|name| {
                    record.fields.push(RecordField { name: name.clone(), definitions: 0..0 });
                    providers.push(Vec::new());
                    providers.len() - 1
                });
                providers[id].push((node, position));
            }
        }
        for (field, providers) in providers.into_iter().enumerate() {
            let first = record.definitions.len();
            record.fields[field].definitions = first..first + providers.len();
            for (node, position) in providers {
                record.by_node[node][position] = record.definitions.len();
                record.definitions.push(Definition { field, node });
            }
        }
        let (nodes, added) = (flow.nodes.len(), record.definitions.len());
        if nodes.saturating_mul(added) > MOST_NODES_TIMES_FIELDS {
            return Err(TooLarge::Record(nodes, added));
        }
        Ok(record)
    }
}

fn added_names(
    node: &Node,
    declaration: Option<&Declaration>,
    work: &mut Work,
) -> Result<Vec<String>, TooLarge> {
    Ok(match (&node.call, declaration) {
        (Some(call), Some(lookup)) => {
            // A few bytes of the flow can call a lookup of any size, under a prefix of any length.
            let prefix = &call.lookup_ref.text;
            let fields = lookup.params.len() + lookup.result_fields.len();
            work.spend(fields * (Work::NAME + prefix.len() * Work::ENTRY))?;
            lookup.result_fields.iter().map(|field| merged_name(prefix, &field.name)).collect()
        }
        _ if node.kind == Some(Kind::Mapping) => {
            node.bindings.iter().map(|(name, _)| name.text.clone()).collect()
        }
        _ => node.fields.iter().map(|(name, _)| name.text.clone()).collect(),
    })
}
