//! Each binding reads only fields that the record has there, and gives the type that is needed.

use std::collections::HashMap;
use std::ops::Range;

use super::{Report, some_of};
use crate::cel::Types;
use crate::field_type::FieldType;
use crate::flow::analysis::Analysis;
use crate::flow::facts::Facts;
use crate::flow::finding::{Finding, Severity};
use crate::flow::model::{Bound, Kind, Text};
use crate::flow::suggest::did_you_mean;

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
        let types = |name: &str| analysis.types_of(name, facts);
        for (name, bound) in &node.bindings {
            let (fields, span) = match bound {
                Bound::Field(field) => (vec![&*field.text], &field.span),
                Bound::Cel(expression, span) => (expression.fields(&types).collect(), span),
                Bound::Unreadable => continue,
            };
            let site = Site { analysis, node: index, facts, name, bound, span };
            for field in fields.iter().filter(|field| types(field).is_none()) {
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
            if let Some(finding) = site.wrong_type(&fields) {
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
                node.is_damaged && !never_provides && analysis.provided[index].is_empty();
        }
        excuses
    }

    fn cover(&self, field: &str) -> bool {
        let mut prefixes = field.rmatch_indices('_').map(|(at, _)| &field[..at]);
        let longest_ref = prefixes.find_map(|prefix| self.is_ref_unknown.get(prefix));
        longest_ref == Some(&true)
            || (self.has_unreadable_provider && !self.analysis.field_ids.contains_key(field))
    }
}

impl Site<'_> {
    fn error(&self, code: &'static str, message: String) -> Finding {
        Finding::error(code, self.span, message)
    }

    fn unavailable(&self, name: &str, report: &mut Report) -> Finding {
        let Analysis { flow, graph, fields, field_ids, .. } = self.analysis;
        let Some(&id) = field_ids.get(name) else { return self.unknown_field(name, report) };
        let providers = fields[id].providers.iter().copied();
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
        let fields = self.analysis.fields.iter().enumerate();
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

    fn wrong_type(&self, fields: &[&str]) -> Option<Finding> {
        let invalid = |fault| self.error("expression_invalid", format!("the expression {fault}"));
        let types = match self.analysis.bound_types(self.bound, self.facts) {
            Ok(types) => types,
            Err(fault) => return Some(invalid(fault)),
        };
        if self.analysis.flow.nodes[self.node].kind == Some(Kind::Condition) {
            if types.unfit_for(FieldType::Bool).is_empty() {
                return None;
            }
            let message = format!("a condition must be true or false, but this is {types}");
            let finding = self.error("condition_not_bool", message);
            return Some(finding.help("compare it with something, as in `value != null`"));
        }

        let params = &self.analysis.declarations[self.node]?.params;
        let declared = params.iter().find(|param| param.name == self.name.text)?.ty.scalar()?;
        if !types.unfit_for(declared).is_empty() {
            return Some(self.param_mismatch(declared, types, fields));
        }
        // A node must also be able to read each field from JSON.
        let Bound::Cel(expression, _) = self.bound else { return None };
        let field_types = |name: &str| self.analysis.types_of(name, self.facts);
        expression.program(&field_types, declared).err().map(invalid)
    }

    fn param_mismatch(&self, declared: FieldType, types: Types, fields: &[&str]) -> Finding {
        let (problem, help) = if types.unfit_for(declared) == Types::NULL {
            let field = if let [only] = fields { only } else { "FIELD" };
            let example = format!("{{cel: '{field} == null ? DEFAULT : {field}'}}");
            let problem = "may be absent, and every param is required".to_owned();
            (problem, format!("supply a default, as in `{example}`"))
        } else {
            let example = format!("{{cel: '{declared}(..)'}}");
            let help = format!("bind a value of type {declared}, or convert this one, as in");
            (format!("is {types}"), format!("{help} `{example}`"))
        };
        let param = &self.name.text;
        let message =
            format!("param {param:?} is declared {declared}, but the value bound to it {problem}");
        self.error("lookup_param_type_mismatch", message).help(help)
    }
}
