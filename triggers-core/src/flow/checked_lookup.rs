//! What an engine needs of a flow to build one of its lookup nodes.

use super::analysis::Analysis;
use super::facts::Facts;
use super::finding::Severity;
use super::model::{Bound, Node};
use crate::cel::Types;
use crate::manifest::{Declaration, Violation};

/// A lookup node of a flow that passes its release check.
pub(crate) struct CheckedLookup<'a> {
    pub(crate) service: &'a str,
    pub(crate) declaration: &'a Declaration,
    pub(crate) lookup_ref: &'a str,
    analysis: &'a Analysis<'a>,
    node: &'a Node,
    facts: &'a Facts,
}

impl Analysis<'_> {
    pub(crate) fn checked_lookup(&self, id: &str) -> Result<CheckedLookup<'_>, Vec<Violation>> {
        let findings = self.cached_findings().iter();
        let errors: Vec<_> = findings
            .filter(|finding| finding.severity == Severity::Error)
            .map(|error| Violation::new(error.code, error.message.clone()))
            .collect();
        if !errors.is_empty() {
            return Err(errors);
        }
        self.lookup_node(id).ok_or_else(|| {
            let message = "the flow has no lookup node with this id; take one of `Flow::lookups`";
            vec![Violation::new("node_unknown", message)]
        })
    }

    fn lookup_node(&self, id: &str) -> Option<CheckedLookup<'_>> {
        let index = *self.graph.by_id.get(id)?;
        let node = &self.flow.nodes[index];
        let call = node.call.as_ref()?;
        Some(CheckedLookup {
            service: &call.service.text,
            declaration: self.declarations[index]?,
            lookup_ref: &call.lookup_ref.text,
            analysis: self,
            node,
            facts: self.incoming[index].as_ref()?,
        })
    }
}

impl CheckedLookup<'_> {
    pub(crate) fn binding(&self, param: &str) -> Option<&Bound> {
        self.node.bindings.iter().find(|(name, _)| name.text == param).map(|(_, bound)| bound)
    }

    pub(crate) fn types_of(&self, field: &str) -> Option<Types> {
        self.analysis.types_of(field, self.facts)
    }
}
