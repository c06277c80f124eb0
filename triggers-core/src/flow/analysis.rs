//! Which fields the record has at each node, and with what types.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::OnceLock;

use super::facts::Facts;
use super::finding::Finding;
use super::graph::Graph;
use super::model::{Bound, Flow, Kind, Node};
use crate::binding::merged_name;
use crate::cel::Types;
use crate::manifest::{Declaration, Manifest};

/// A flow, with what its lookups declare and what the record holds at each node.
pub struct Analysis<'a> {
    pub(super) flow: &'a Flow,
    pub(super) manifests: &'a [Manifest],
    pub(super) graph: Graph<'a>,
    /// For each node, the lookup that it calls, if that is known.
    pub(super) declarations: Vec<Option<&'a Declaration>>,
    pub(super) fields: Vec<RecordField>,
    pub(super) field_ids: HashMap<String, usize>,
    /// For each node, the fields that it adds, in the order in which it lists them.
    pub(super) provided: Vec<Vec<usize>>,
    /// For each node, what reaches it; `None` if nothing can.
    pub(super) incoming: Vec<Option<Facts>>,
    pub(super) findings: OnceLock<Vec<Finding>>,
}

pub(super) struct RecordField {
    pub(super) name: String,
    pub(super) providers: Vec<usize>,
}

impl Flow {
    /// Analyses the flow against the manifests of the services that it calls. Of two manifests of
    /// one service, the first counts.
    pub fn analyze<'a>(&'a self, manifests: &'a [Manifest]) -> Analysis<'a> {
        let mut catalog = HashMap::new();
        for manifest in manifests {
            catalog.entry(&*manifest.service).or_insert_with(|| {
                HashMap::<_, _>::from_iter(
                    manifest.runtime_lookups.iter().map(|lookup| (&*lookup.name, lookup)),
                )
            });
        }
        let declaration = |node: &Node| {
            node.call
                .as_ref()
                .and_then(|call| catalog.get(&*call.service.text)?.get(&*call.lookup.text).copied())
        };
        let mut analysis = Analysis {
            flow: self,
            manifests,
            graph: Graph::new(self),
            declarations: self.nodes.iter().map(declaration).collect(),
            fields: Vec::new(),
            field_ids: HashMap::new(),
            provided: vec![Vec::new(); self.nodes.len()],
            incoming: vec![None; self.nodes.len()],
            findings: OnceLock::new(),
        };
        let order = analysis.graph.reachable_in_order();
        // Numbered in the flow's order, a stretch of nodes touches one part of the bit sets.
        for node in order.iter().copied().chain(0..self.nodes.len()) {
            analysis.number_fields(node);
        }
        analysis.propagate(&order);
        analysis
    }
}

impl Analysis<'_> {
    fn number_fields(&mut self, index: usize) {
        if !self.provided[index].is_empty() {
            return;
        }
        let node = &self.flow.nodes[index];
        let names: Vec<_> = match (&node.call, self.declarations[index]) {
            (Some(call), Some(lookup)) => lookup
                .result_fields
                .iter()
                .map(|field| merged_name(&call.lookup_ref.text, &field.name))
                .collect(),
            _ if node.kind == Some(Kind::Mapping) => {
                node.bindings.iter().map(|(name, _)| name.text.clone()).collect()
            }
            _ => node.fields.iter().map(|(name, _)| name.text.clone()).collect(),
        };
        for name in names {
            let id = *self.field_ids.entry(name).or_insert_with_key(|name| {
                self.fields.push(RecordField { name: name.clone(), providers: Vec::new() });
                self.fields.len() - 1
            });
            self.fields[id].providers.push(index);
            self.provided[index].push(id);
        }
    }

    /// Carries each node's facts to the nodes after it, until nothing changes.
    ///
    /// `order` keeps the nodes of a cycle together. Each such group is visited once in order. Then
    /// the nodes that an edge back has changed are visited again, the last first, so that a change
    /// can travel back through a whole chain of cycles in one pass.
    fn propagate(&mut self, order: &[usize]) {
        let empty = Facts::new(self.fields.len());
        for &entry in &self.graph.entries {
            self.incoming[entry] = Some(empty.clone());
        }
        let mut position_of = vec![0; self.flow.nodes.len()];
        for (position, &node) in order.iter().enumerate() {
            position_of[node] = position;
        }

        let (component, mut latest) = (self.graph.component.clone(), self.incoming.clone());
        let mut is_visited = vec![false; self.flow.nodes.len()];
        for group in order.chunk_by(|&a, &b| component[a] == component[b]) {
            let mut first_pass = group.iter().copied();
            let mut stale: BTreeSet<usize> = BTreeSet::new();
            while let Some(node) = first_pass.next().or_else(|| Some(order[stale.pop_last()?])) {
                stale.remove(&position_of[node]);
                is_visited[node] = true;
                for changed in self.push_forward(node, &mut latest, &is_visited) {
                    if component[changed] == component[node] {
                        stale.insert(position_of[changed]);
                    }
                }
            }
        }
    }

    /// Joins what leaves `index` into its successors, and returns those that changed. `latest`
    /// has what each node was last given, from which the next path seldom differs much.
    fn push_forward(
        &mut self,
        index: usize,
        latest: &mut [Option<Facts>],
        is_visited: &[bool],
    ) -> Vec<usize> {
        let Some(facts) = &self.incoming[index] else { return Vec::new() };
        let (mut ok, mut failed) = (facts.clone(), facts.clone());
        for (position, &field) in self.provided[index].iter().enumerate() {
            ok.provide(field, self.provided_types(index, position, facts), index);
            if self.declarations[index].is_some() {
                failed.fail_to_provide(field);
            }
        }
        let join = |&(next, is_failed): &(usize, bool)| {
            let facts = if is_failed { &failed } else { &ok };
            match (&mut self.incoming[next], latest[next].replace(facts.clone())) {
                (Some(known), Some(earlier)) => known.join(facts, &earlier, is_visited[next]),
                (unknown, _) => unknown.replace(facts.clone()).is_none(),
            }
        };
        self.graph.successors(index).filter(join).map(|(next, _)| next).collect()
    }

    fn provided_types(&self, index: usize, position: usize, facts: &Facts) -> Types {
        let node = &self.flow.nodes[index];
        match self.declarations[index] {
            Some(lookup) => {
                let field = &lookup.result_fields[position];
                field.ty.scalar().map_or(Types::UNKNOWN, Types::of)
                    | if field.required { Types::default() } else { Types::NULL }
            }
            None if node.kind == Some(Kind::Mapping) => {
                self.bound_types(&node.bindings[position].1, facts).unwrap_or(Types::UNKNOWN)
            }
            None => node.fields[position].1,
        }
    }

    /// The types of a binding's value. A field that is not available has its own finding, and is
    /// given the benefit of the doubt here.
    pub(super) fn bound_types(&self, bound: &Bound, facts: &Facts) -> Result<Types, String> {
        match bound {
            Bound::Field(name) => Ok(self.types_of(&name.text, facts).unwrap_or(Types::UNKNOWN)),
            Bound::Cel(expression, _) => expression.check(&|name| self.types_of(name, facts)),
            Bound::Unreadable => Ok(Types::UNKNOWN),
        }
    }

    pub(super) fn types_of(&self, name: &str, facts: &Facts) -> Option<Types> {
        self.available(name, facts).map(|field| facts.types(field))
    }

    /// The one test of whether a node may use a field.
    pub(super) fn available(&self, name: &str, facts: &Facts) -> Option<usize> {
        self.field_ids.get(name).copied().filter(|&field| facts.is_available(field))
    }

    /// The providers of `field` whose value can reach `node`, nearest first.
    pub(super) fn origins(&self, node: usize, field: usize) -> impl Iterator<Item = usize> {
        let (mut frontier, mut seen) = (VecDeque::from([node]), HashSet::new());
        let mut found = Vec::new();
        std::iter::from_fn(move || {
            while found.is_empty() {
                for (previous, is_failed) in self.graph.predecessors(frontier.pop_front()?) {
                    let provides = !is_failed && self.provided[previous].contains(&field);
                    if self.incoming[previous].is_some() && seen.insert((previous, provides)) {
                        if provides { found.push(previous) } else { frontier.push_back(previous) }
                    }
                }
            }
            found.pop()
        })
    }
}
