//! Ids, edges, ports, placement and cycles.

use std::collections::HashSet;

use super::{Report, some_of};
use crate::call::flow::analysis::Analysis;
use crate::call::flow::finding::Finding;
use crate::call::flow::model::{Edge, Kind, Node, Text};

/// How a node's outgoing edges are written, whether or not they lead anywhere.
#[derive(Clone, Copy, Default)]
struct Exits {
    any: bool,
    /// `failed`, or a port that may be a misspelling of it.
    failed: bool,
}

/// What the edges say of the nodes.
struct Wiring {
    exits: Vec<Exits>,
    /// The graph's components that an edge leads into from outside.
    entered: HashSet<usize>,
}

pub(super) fn check(analysis: &Analysis<'_>, report: &mut Report) {
    let (nodes, graph) = (&analysis.flow.nodes, &analysis.graph);
    let Wiring { exits, mut entered } = check_edges(analysis, report);
    let in_plain_cycle = check_cycles(analysis, report);
    let timers = (0..nodes.len()).filter(|&node| is_timer(&nodes[node]));
    let retry_segments: HashSet<_> = timers.map(|node| graph.component[node]).collect();

    for (index, node) in nodes.iter().enumerate() {
        let (id, component) = (&node.id.text, graph.component[index]);
        if graph.by_id[&**id] != index {
            let finding = at_id(node, "node_id_duplicate", format!("two nodes have the id {id:?}"));
            report.add(node, finding.help("give this one an id of its own"));
            continue;
        }
        if analysis.flow.lacks_edges {
            continue;
        }
        // Of several unreachable nodes in a row, or in a cycle, only the first is reported.
        if analysis.incoming[index].is_none() && entered.insert(component) {
            let message = format!("no path from a source leads to node {id:?}");
            let finding = at_id(node, "node_unreachable", message);
            report.add(node, finding.help("add an edge to it, or remove it"));
        }
        if node.kind == Some(Kind::Lookup) {
            let is_in_retry = retry_segments.contains(&component);
            check_placement(node, exits[index], is_in_retry, report);
            if is_in_retry && graph.ok_leads_back(index) && !in_plain_cycle.contains(&index) {
                report.add(node, pin_replayed(node));
            }
        }
    }
}

fn is_timer(node: &Node) -> bool {
    node.kind == Some(Kind::DurableTimer)
}

fn at_id(node: &Node, code: &'static str, message: String) -> Finding {
    Finding::error(code, &node.id.span, message)
}

fn check_edges(analysis: &Analysis<'_>, report: &mut Report) -> Wiring {
    let (nodes, component) = (&analysis.flow.nodes, &analysis.graph.component);
    let mut wiring = Wiring { exits: vec![Exits::default(); nodes.len()], entered: HashSet::new() };
    for edge in &analysis.flow.edges {
        let [source, target] = [&edge.source, &edge.target].map(|id| resolve(analysis, id, report));
        if let Some(source) = source {
            wiring.exits[source].any = true;
            wiring.exits[source].failed |= edge.port.as_ref().is_some_and(|port| port.text != "ok");
            check_port(&nodes[source], edge, report);
        }
        let Some(target) = target else { continue };
        if source.is_none_or(|source| component[source] != component[target]) {
            wiring.entered.insert(component[target]);
        }
        if nodes[target].kind == Some(Kind::Source) {
            let Text { text: id, span } = &edge.target;
            let message = format!("node {id:?} is a source, so no edge may lead to it");
            let finding = Finding::error("edge_into_source", span, message);
            report.add(&nodes[target], finding.help("point the edge at the node after it"));
        }
    }
    wiring
}

/// Reports each cycle that has no timer, and gives the nodes of those.
fn check_cycles(analysis: &Analysis<'_>, report: &mut Report) -> HashSet<usize> {
    let nodes = &analysis.flow.nodes;
    let cycles =
        analysis.graph.cycles(|node| !is_timer(&nodes[node]) && nodes[node].kind.is_some());
    for cycle in &cycles {
        let ids = some_of(cycle.iter().map(|&node| &*nodes[node].id.text));
        let message = format!(
            "these nodes form a cycle with no durable timer, so it would never rest: {ids}"
        );
        let help = "route the edge that leads back through a `durable_timer` node, or remove it";
        let first = &nodes[cycle[0]];
        report.add(first, at_id(first, "cycle_without_timer", message).help(help));
    }
    cycles.into_iter().flatten().collect()
}

fn resolve(analysis: &Analysis<'_>, id: &Text, report: &mut Report) -> Option<usize> {
    let node = analysis.graph.by_id.get(&*id.text).copied();
    if node.is_none() {
        let guess = report.guess(&id.text, analysis.node_ids());
        let help = guess.unwrap_or_else(|| "add the node, or remove the edge".to_owned());
        let message = format!("this edge names {:?}, which is no node's id", id.text);
        report.findings.push(Finding::error("node_unknown", &id.span, message).help(help));
    }
    node
}

fn check_port(source: &Node, edge: &Edge, report: &mut Report) {
    let (Some(kind), Some(port)) = (source.kind, &edge.port) else { return };
    let ports = kind.ports();
    if ports.contains(&&*port.text) {
        return;
    }
    let code = if kind == Kind::Lookup { "lookup_port_unknown" } else { "port_unknown" };
    let message = format!("node {:?} has no port named {:?}", source.id.text, port.text);
    let help = report.guess(&port.text, ports.iter().copied()).unwrap_or_else(|| match ports {
        [default, other] => format!("its ports are `{default}`, the default, and `{other}`"),
        _ => "it has one way out, so remove `source_port`".to_owned(),
    });
    report.add(source, Finding::error(code, &port.span, message).help(help));
}

fn check_placement(lookup: &Node, exits: Exits, is_in_retry: bool, report: &mut Report) {
    let id = &lookup.id.text;
    if !exits.any {
        let message =
            format!("the flow ends on lookup {id:?}, which discards the read that it paid for");
        let finding = at_id(lookup, "lookup_terminal", message);
        report.add(lookup, finding.help("add an edge from it, or remove it"));
    } else if is_in_retry && !exits.failed {
        let message = format!(
            "lookup {id:?} is inside a retry segment with its `failed` port unwired, and a halt \
             there never feeds the timer"
        );
        let help = "add an edge with `source_port: failed`, such as one to the timer";
        report
            .add(lookup, at_id(lookup, "lookup_failed_port_unwired_in_retry", message).help(help));
    }
}

fn pin_replayed(lookup: &Node) -> Finding {
    let message = format!(
        "the `ok` port of lookup {:?} leads back to it, where its pinned result is replayed and \
         never changes",
        lookup.id.text
    );
    let help =
        "to poll for a new answer, have the lookup report an absence, and loop from `failed`";
    at_id(lookup, "lookup_pin_replayed", message).warning().help(help)
}
