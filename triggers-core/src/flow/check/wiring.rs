//! Ids, edges, ports, placement and cycles.

use std::collections::HashSet;

use super::{Report, some_of};
use crate::flow::analysis::Analysis;
use crate::flow::finding::Finding;
use crate::flow::model::{Edge, Kind, Node, Text};

/// How a node's outgoing edges are written, whether or not they lead anywhere.
#[derive(Clone, Copy, Default)]
struct Exits {
    any: bool,
    /// `failed`, or a port that may be a misspelling of it.
    failed: bool,
}

pub(super) fn check(analysis: &Analysis<'_>, report: &mut Report) {
    let (nodes, graph) = (&analysis.flow.nodes, &analysis.graph);
    let mut exits = vec![Exits::default(); nodes.len()];
    // The components that an edge leads into.
    let mut entered = HashSet::new();
    for edge in &analysis.flow.edges {
        let [source, target] = [&edge.source, &edge.target].map(|id| resolve(analysis, id, report));
        if let Some(source) = source {
            exits[source].any = true;
            exits[source].failed |= edge.port.as_ref().is_some_and(|port| port.text != "ok");
            check_port(&nodes[source], edge, report);
        }
        if let Some(target) = target {
            if source.is_none_or(|source| graph.component[source] != graph.component[target]) {
                entered.insert(graph.component[target]);
            }
            if nodes[target].kind == Some(Kind::Source) {
                let message =
                    format!("node {:?} is a source, so no edge may lead to it", edge.target.text);
                report.add(
                    &nodes[target],
                    Finding::error("edge_into_source", &edge.target.span, message)
                        .help("point the edge at the node after it"),
                );
            }
        }
    }

    let is_timer = |node: usize| nodes[node].kind == Some(Kind::DurableTimer);
    let mut in_plain_cycle = HashSet::new();
    for cycle in graph.cycles(|node| !is_timer(node) && nodes[node].kind.is_some()) {
        let (first, ids) =
            (&nodes[cycle[0]], some_of(cycle.iter().map(|&node| &*nodes[node].id.text)));
        let finding = Finding::error(
            "cycle_without_timer",
            &first.id.span,
            format!(
                "these nodes form a cycle with no durable timer, so it would never rest: {ids}"
            ),
        );
        report.add(
            first,
            finding.help(
                "route the edge that leads back through a `durable_timer` node, or remove it",
            ),
        );
        in_plain_cycle.extend(cycle);
    }

    let retry_segments: HashSet<_> =
        (0..nodes.len()).filter(|&node| is_timer(node)).map(|node| graph.component[node]).collect();
    for (index, node) in nodes.iter().enumerate() {
        let Text { text: id, span } = &node.id;
        if graph.by_id[&**id] != index {
            report.add(
                node,
                Finding::error("node_id_duplicate", span, format!("two nodes have the id {id:?}"))
                    .help("give this one an id of its own"),
            );
            continue;
        }
        if analysis.flow.lacks_edges {
            continue;
        }
        // Only the head of an unreachable stretch is reported, and only once if it is a cycle.
        if analysis.incoming[index].is_none() && entered.insert(graph.component[index]) {
            let finding = Finding::error(
                "node_unreachable",
                span,
                format!("no path from a source leads to node {id:?}"),
            );
            report.add(node, finding.help("add an edge to it, or remove it"));
        }
        if node.kind == Some(Kind::Lookup) {
            let in_retry = retry_segments.contains(&graph.component[index]);
            check_placement(node, exits[index], in_retry, report);
            if in_retry && graph.ok_leads_back(index) && !in_plain_cycle.contains(&index) {
                let finding = Finding::error(
                    "lookup_pin_replayed",
                    span,
                    format!(
                        "the `ok` port of lookup {id:?} leads back to it, where its pinned result is replayed and never changes"
                    ),
                );
                report.add(node, finding.warning().help("to poll for a new answer, have the lookup report an absence, and loop from `failed`"));
            }
        }
    }
}

fn resolve(analysis: &Analysis<'_>, id: &Text, report: &mut Report) -> Option<usize> {
    let node = analysis.graph.by_id.get(&*id.text).copied();
    if node.is_none() {
        let help = report
            .guess(&id.text, analysis.node_ids())
            .unwrap_or_else(|| "add the node, or remove the edge".to_owned());
        report.findings.push(
            Finding::error(
                "node_unknown",
                &id.span,
                format!("this edge names {:?}, which is no node's id", id.text),
            )
            .help(help),
        );
    }
    node
}

fn check_port(source: &Node, edge: &Edge, report: &mut Report) {
    let (Some(kind), Some(port)) = (source.kind, &edge.port) else { return };
    let ports = kind.ports();
    if !ports.contains(&&*port.text) {
        let code = if kind == Kind::Lookup { "lookup_port_unknown" } else { "port_unknown" };
        let help = report.guess(&port.text, ports.iter().copied()).unwrap_or_else(|| match ports {
            [default, other] => format!("its ports are `{default}`, the default, and `{other}`"),
            _ => "it has one way out, so remove `source_port`".to_owned(),
        });
        report.add(
            source,
            Finding::error(
                code,
                &port.span,
                format!("node {:?} has no port named {:?}", source.id.text, port.text),
            )
            .help(help),
        );
    }
}

fn check_placement(lookup: &Node, exits: Exits, in_retry: bool, report: &mut Report) {
    let Text { text: id, span } = &lookup.id;
    if !exits.any {
        let finding = Finding::error(
            "lookup_terminal",
            span,
            format!("the flow ends on lookup {id:?}, which discards the read that it paid for"),
        );
        report.add(lookup, finding.help("add an edge from it, or remove it"));
    } else if in_retry && !exits.failed {
        let message = format!(
            "lookup {id:?} is inside a retry segment with its `failed` port unwired, and a halt there never feeds the timer"
        );
        let finding = Finding::error("lookup_failed_port_unwired_in_retry", span, message);
        report.add(
            lookup,
            finding.help("add an edge with `source_port: failed`, such as one to the timer"),
        );
    }
}
