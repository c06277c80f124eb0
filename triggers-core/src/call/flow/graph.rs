//! A flow's edges, resolved to its nodes.

use std::collections::HashMap;

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, EdgeRef, NodeFiltered, Walker};

use super::model::{Flow, Kind};

pub(super) struct Graph<'a> {
    /// An edge's weight says whether it leaves by a lookup's `failed` port.
    edges: DiGraph<(), bool>,
    /// The first node with each id.
    pub(super) by_id: HashMap<&'a str, usize>,
    /// Where records enter: each `source`, and each `service_in` that nothing leads to.
    pub(super) entries: Vec<usize>,
    /// For each node, its strongly connected component, numbered in the order of the flow.
    pub(super) component: Vec<usize>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(flow: &'a Flow) -> Self {
        let (mut by_id, mut edges) = (HashMap::new(), DiGraph::new());
        for (index, node) in flow.nodes.iter().enumerate() {
            by_id.entry(&*node.id.text).or_insert(index);
            edges.add_node(());
        }
        for edge in &flow.edges {
            if let (Some(&source), Some(&target)) =
                (by_id.get(&*edge.source.text), by_id.get(&*edge.target.text))
            {
                let is_failed = flow.nodes[source].kind == Some(Kind::Lookup)
                    && edge.port.as_ref().is_some_and(|port| port.text == "failed");
                edges.add_edge(NodeIndex::new(source), NodeIndex::new(target), is_failed);
            }
        }
        let mut graph =
            Self { by_id, entries: Vec::new(), component: vec![0; flow.nodes.len()], edges };
        let is_entry = |&node: &usize| match flow.nodes[node].kind {
            Some(Kind::Source) => true,
            Some(Kind::ServiceIn) | None => !graph.has_an_edge_into(node),
            _ => false,
        };
        graph.entries = (0..flow.nodes.len()).filter(is_entry).collect();
        for (number, members) in kosaraju_scc(&graph.edges).into_iter().rev().enumerate() {
            members.into_iter().for_each(|member| graph.component[member.index()] = number);
        }
        graph
    }

    /// Each next node, and whether the edge to it leaves by `failed`.
    pub(super) fn successors(&self, node: usize) -> impl Iterator<Item = (usize, bool)> {
        self.edges
            .edges_directed(NodeIndex::new(node), Outgoing)
            .map(|edge| (edge.target().index(), *edge.weight()))
    }

    fn has_an_edge_into(&self, node: usize) -> bool {
        self.edges.edges_directed(NodeIndex::new(node), Incoming).next().is_some()
    }

    /// Whether a record that leaves `node` by its default port can come back to it.
    pub(super) fn ok_leads_back(&self, node: usize) -> bool {
        self.successors(node)
            .any(|(next, is_failed)| !is_failed && self.component[next] == self.component[node])
    }

    /// The nodes that a record can reach, each after those that lead to it, cycles aside.
    pub(super) fn reachable_in_order(&self) -> Vec<usize> {
        let (mut walk, mut order) = (DfsPostOrder::empty(&self.edges), Vec::new());
        for &entry in &self.entries {
            walk.move_to(NodeIndex::new(entry));
            order.extend((&mut walk).iter(&self.edges).map(NodeIndex::index));
        }
        order.reverse();
        order.sort_by_key(|&node| self.component[node]);
        order
    }

    /// The groups of nodes that form cycles among those that `keep` accepts, each sorted.
    pub(super) fn cycles(&self, keep: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let groups = kosaraju_scc(&NodeFiltered::from_fn(&self.edges, |node| keep(node.index())));
        let cycles = groups
            .into_iter()
            .filter(|group| group.len() > 1 || self.edges.contains_edge(group[0], group[0]));
        let sorted = |group: Vec<NodeIndex>| {
            let mut group: Vec<_> = group.into_iter().map(NodeIndex::index).collect();
            group.sort_unstable();
            group
        };
        cycles.map(sorted).collect()
    }
}
