//! Follows every path of a flow, to find which fields and definitions reach each node.

use std::collections::BTreeSet;

use super::facts::Facts;
use super::graph::Graph;
use super::record::RecordFields;
use super::work::{TooLarge, Work};

/// For each node, what reaches it; `None` if nothing can.
///
/// `order` keeps the nodes of a cycle together. Each such group is visited once in order. Then the
/// nodes that an edge back has changed are visited again, the last first, so that a change can
/// travel back through a whole chain of cycles in one pass.
pub(super) fn incoming(
    graph: &Graph<'_>,
    record: &RecordFields,
    order: &[usize],
    work: &mut Work,
) -> Result<Vec<Option<Facts>>, TooLarge> {
    let mut incoming = vec![None; record.by_node.len()];
    for &entry in &graph.entries {
        incoming[entry] = Some(Facts::new(record.fields.len(), record.definitions.len()));
    }
    let mut position_of = vec![0; incoming.len()];
    for (position, &node) in order.iter().enumerate() {
        position_of[node] = position;
    }

    let component = &graph.component;
    for group in order.chunk_by(|&a, &b| component[a] == component[b]) {
        let mut first_pass = group.iter().copied();
        let mut stale: BTreeSet<usize> = BTreeSet::new();
        while let Some(node) = first_pass.next().or_else(|| Some(order[stale.pop_last()?])) {
            stale.remove(&position_of[node]);
            let changed = push_forward(graph, record, node, &mut incoming, work)?;
            let in_group = changed.into_iter().filter(|&next| component[next] == component[node]);
            stale.extend(in_group.map(|next| position_of[next]));
        }
    }
    Ok(incoming)
}

/// Joins what leaves `node` into its successors, and returns those that changed.
fn push_forward(
    graph: &Graph<'_>,
    record: &RecordFields,
    node: usize,
    incoming: &mut [Option<Facts>],
    work: &mut Work,
) -> Result<Vec<usize>, TooLarge> {
    let Some(facts) = &incoming[node] else { return Ok(Vec::new()) };
    let (mut ok, mut failed) = (facts.clone(), facts.clone());
    for &definition in &record.by_node[node] {
        let field = record.definitions[definition].field;
        let of_field = record.fields[field].definitions.clone();
        work.spend(Work::ENTRY + of_field.len() / 64)?;
        ok.provide(field, of_field, definition);
        failed.fail_to_provide(field);
    }

    let cost_of_a_copy = Work::NAME + (2 * record.fields.len() + record.definitions.len()) / 64;
    work.spend(cost_of_a_copy)?;
    let mut changed = Vec::new();
    for (next, is_failed) in graph.successors(node) {
        work.spend(cost_of_a_copy)?;
        let facts = if is_failed { &failed } else { &ok };
        let is_changed = match &mut incoming[next] {
            Some(known) => known.join(facts),
            unknown => unknown.replace(facts.clone()).is_none(),
        };
        changed.extend(is_changed.then_some(next));
    }
    Ok(changed)
}
