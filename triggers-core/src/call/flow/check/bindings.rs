//! Each binding reads only fields that the record has there, and gives the type that is needed.

use std::collections::HashMap;
use std::ops::Range;

use triggers_cel::Types;

use super::{Report, some_of};
use crate::call::binding::param_mismatch;
use crate::call::flow::analysis::Analysis;
use crate::call::flow::checked::Checked;
use crate::call::flow::facts::Facts;
use crate::call::flow::finding::{Finding, Severity};
use crate::call::flow::model::{Bound, Kind, Text};
use crate::call::flow::suggest::did_you_mean;

/// One binding, and what reaches its node.
struct Site<'a> {
    analysis: &'a Analysis<'a>,
    node: usize,
    facts: &'a Facts,
    name: &'a Text,
    bound: &'a Bound,
    span: &'a Range<usize>,
}

pub(super) fn check(analysis: &Analysis<'_>, report: &mut Report) {
    let excuses = Excuses::new(analysis);
    for (index, node) in analysis.flow.nodes.iter().enumerate() {
        let Some(facts) = &analysis.incoming[index] else { continue };
        for ((name, bound), checked) in node.bindings.iter().zip(&analysis.checked[index]) {
            let Some(span) = bound.span() else { continue };
            let site = Site { analysis, node: index, facts, name, bound, span };
            for field in &checked.unavailable {
                if excuses.cover(field) {
                    continue;
                }
                if report.findings.is_full() {
                    report.findings.omit(Severity::Error);
                    continue;
                }
                let finding = site.unavailable(field, report);
                report.add(node, finding);
            }
            if let Some(finding) = site.wrong_type(checked) {
                report.add(node, finding);
            }
        }
    }
}

/// What a faulty node provides is not known. That node has its finding, so a use of what may be its
/// field gets none.
struct Excuses<'a> {
    analysis: &'a Analysis<'a>,
    /// For each `lookup_ref`, whether a node that has it calls an unknown lookup.
    is_ref_unknown: HashMap<&'a str, bool>,
    has_unreadable_provider: bool,
}

impl<'a> Excuses<'a> {
    fn new(analysis: &'a Analysis<'a>) -> Self {
        let mut excuses =
            Self { analysis, is_ref_unknown: HashMap::new(), has_unreadable_provider: false };
        for (index, node) in analysis.flow.nodes.iter().enumerate() {
            if let Some(call) = &node.call {
                let is_unknown = analysis.declarations[index].is_none();
                *excuses.is_ref_unknown.entry(&call.lookup_ref.text).or_default() |= is_unknown;
            }
            let never_provides = matches!(
                node.kind,
                Some(Kind::Action | Kind::Condition | Kind::RateLimit | Kind::DurableTimer)
            );
            excuses.has_unreadable_provider |=
                node.is_damaged && !never_provides && analysis.record.by_node[index].is_empty();
        }
        excuses
    }

    fn cover(&self, field: &str) -> bool {
        /// Trying every prefix of a long name would take the square of its length.
        const MOST_WORDS_IN_A_REF: usize = 8;
        let ends = field.match_indices('_').take(MOST_WORDS_IN_A_REF);
        let longest_ref = ends.filter_map(|(end, _)| self.is_ref_unknown.get(&field[..end])).last();
        longest_ref == Some(&true)
            || (self.has_unreadable_provider && !self.analysis.record.ids.contains_key(field))
    }
}

impl Site<'_> {
    fn error(&self, code: &'static str, message: String) -> Finding {
        Finding::error(code, self.span, message)
    }

    fn unavailable(&self, name: &str, report: &mut Report) -> Finding {
        let Analysis { flow, graph, record, .. } = self.analysis;
        let Some(&id) = record.ids.get(name) else { return self.unknown_field(name, report) };
        let providers = record.fields[id].definitions.clone().map(|it| record.definitions[it].node);
        let node_id = |node: usize| &*flow.nodes[node].id.text;
        if self.facts.is_via_failed(id) {
            let has_failed_edge = |node: &usize| graph.successors(*node).any(|(_, failed)| failed);
            let message = format!(
                "{name:?} is a result of lookup node {}, and a path from its `failed` port leads \
                 here with no result",
                some_of(providers.filter(has_failed_edge).map(node_id))
            );
            return self.error("lookup_failed_branch_references_result", message).help(
                "use it only after `ok`, or give it a default in a mapping on the `failed` branch",
            );
        }
        let message = format!(
            "not every path to this node provides the field {name:?}, which comes from {}",
            some_of(providers.map(node_id))
        );
        self.error("field_unavailable", message).help(
            "move this node after that one, or give the field a default in a mapping on the other \
             paths",
        )
    }

    fn unknown_field(&self, name: &str, report: &mut Report) -> Finding {
        let fields = self.analysis.record.fields.iter().enumerate();
        let offered = fields.filter(|(id, _)| self.facts.is_available(*id));
        let offered = offered.map(|(_, field)| &*field.name);
        let prefix = format!("{name}_");
        let as_a_prefix = || {
            let field = offered.clone().find(|field| field.starts_with(&prefix))?;
            Some(format!("write a field's whole name, with no `.`, as in {field:?}"))
        };
        let guess = report.search(|| as_a_prefix().or_else(|| did_you_mean(name, offered.clone())));
        let help = guess.unwrap_or_else(|| {
            let mut help = "add it in a node before this one".to_owned();
            if let Bound::Cel(..) = self.bound {
                help += &format!(r#"; if you meant text, CEL needs quotes of its own: '"{name}"'"#);
            }
            help
        });
        let message = format!("no node provides a field named {name:?}");
        self.error("field_unavailable", message).help(help)
    }

    fn wrong_type(&self, checked: &Checked<'_>) -> Option<Finding> {
        if let Some(Err(error)) = &checked.program {
            return Some(self.error("expression_invalid", error.to_string()));
        }
        let types = checked.types;
        let is_condition = self.analysis.flow.nodes[self.node].kind == Some(Kind::Condition);
        if is_condition && !types.fits(Types::BOOL) {
            let message = format!("a condition must be true or false, but this is {types}");
            let finding = self.error("condition_not_bool", message);
            return Some(finding.help("compare it with something, as in `value != null`"));
        }
        let mismatch = param_mismatch(&self.name.text, checked.declared?, types)?;
        let help = if mismatch.is_only_absence {
            let field = self.only_field().unwrap_or("FIELD");
            format!("supply a default, as in `{{cel: '{field} == null ? DEFAULT : {field}'}}`")
        } else {
            let declared = checked.declared?;
            let example = format!("{{cel: '{declared}(..)'}}");
            format!("bind a value of type {declared}, or convert this one, as in `{example}`")
        };
        Some(Finding::violation(mismatch.violation, self.span).help(help))
    }

    fn only_field(&self) -> Option<&str> {
        match self.bound {
            Bound::Field(field) => Some(&field.text),
            Bound::Cel(expression, _) if expression.names().len() == 1 => expression.names().next(),
            _ => None,
        }
    }
}
