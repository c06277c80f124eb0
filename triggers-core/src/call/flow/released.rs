//! What a host needs of a flow that passes its release check, to run its nodes.

use triggers_cel::Program;

use super::analysis::Analysis;
use super::finding::Severity;
use super::model::Bound;
use crate::declare::manifest::{BuildError, Violation};

/// One of a node's bindings, as it was checked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckedBinding<'a> {
    /// The name of the param, the output or the input. A condition's one binding is named `cel`.
    pub name: &'a str,
    /// Where its value comes from.
    pub source: Source,
}

/// Where a checked binding's value comes from.
#[derive(Clone, Debug)]
pub enum Source {
    /// The record's field with this name.
    Field(String),
    /// An expression, compiled for the types that the record has at its node.
    Expression(Program),
}

impl<'a> Analysis<'a> {
    /// The bindings of the node with this id, in the order in which they are written, so that a
    /// host evaluates what was checked.
    ///
    /// # Errors
    ///
    /// If the flow has no such node, or does not pass its release check.
    pub fn bindings(&self, node: &str) -> Result<Vec<CheckedBinding<'a>>, BuildError> {
        let findings = self.cached_findings().iter();
        let errors: Vec<_> = findings
            .filter(|finding| finding.severity == Severity::Error)
            .map(|error| Violation::new(error.code, error.message.clone()))
            .collect();
        if !errors.is_empty() {
            return Err(BuildError::new("node", node, errors));
        }
        let Some(&index) = self.graph.by_id.get(node) else {
            return Err(unknown(node, "node with this id; take one of `Analysis::node_ids`"));
        };
        let mut bindings = Vec::new();
        for ((name, bound), checked) in
            self.flow.nodes[index].bindings.iter().zip(&self.checked[index])
        {
            let source = match (bound, &checked.program) {
                (Bound::Field(field), _) => Source::Field(field.text.clone()),
                (_, Some(Ok(program))) => Source::Expression(program.clone()),
                _ => unreachable!("a faulty binding is an error of the release check"),
            };
            bindings.push(CheckedBinding { name: &name.text, source });
        }
        Ok(bindings)
    }

    /// The lookup that the node with this id calls.
    #[cfg(feature = "engine")]
    pub(crate) fn callee(
        &self,
        node: &str,
    ) -> Result<crate::call::binding::Callee<'a>, BuildError> {
        let callee = self.graph.by_id.get(node).and_then(|&index| {
            let call = self.flow.nodes[index].call.as_ref()?;
            let (service, lookup_ref) = (&call.service.text, &call.lookup_ref.text);
            Some(crate::call::binding::Callee {
                service,
                declaration: self.declarations[index]?,
                lookup_ref,
            })
        });
        callee.ok_or_else(|| unknown(node, "lookup node with this id; take one of `Flow::lookups`"))
    }
}

fn unknown(node: &str, what: &str) -> BuildError {
    let violation = Violation::new("node_unknown", format!("the flow has no {what}"));
    BuildError::new("node", node, vec![violation])
}
