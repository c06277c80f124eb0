//! Each binding reads only fields that the record has there, and gives the type that is needed.

use std::collections::HashMap;
use std::ops::Range;

use super::{Report, some_of};
use crate::binding::types::Types;
use crate::field_type::FieldType;
use crate::flow::analysis::Analysis;
use crate::flow::facts::Facts;
use crate::flow::finding::Finding;
use crate::flow::model::{Bound, Kind, Text};

pub(super) fn check(analysis: &Analysis<'_>, report: &mut Report) {
    let nodes = &analysis.flow.nodes;
    // What these nodes provide is unknown, and has been reported, so its uses are not.
    let mut is_ref_unknown = HashMap::new();
    for (call, lookup) in nodes
        .iter()
        .zip(&analysis.declarations)
        .filter_map(|(node, lookup)| Some((node.call.as_ref()?, lookup)))
    {
        *is_ref_unknown.entry(&*call.lookup_ref.text).or_default() |= lookup.is_none();
    }
    let has_damage = nodes.iter().enumerate().any(|(index, node)| {
        node.is_damaged
            && analysis.provided[index].is_empty()
            && !matches!(
                node.kind,
                Some(Kind::Action | Kind::Condition | Kind::RateLimit | Kind::DurableTimer)
            )
    });
    let is_excused = |name: &str| {
        (has_damage && !analysis.field_ids.contains_key(name))
            || name.rmatch_indices('_').find_map(|(at, _)| is_ref_unknown.get(&name[..at]))
                == Some(&true)
    };

    for (index, node) in nodes.iter().enumerate() {
        let Some(facts) = &analysis.incoming[index] else { continue };
        for (name, bound) in &node.bindings {
            let (fields, span) = match bound {
                Bound::Field(field) => (std::slice::from_ref(&field.text), &field.span),
                Bound::Cel(expression, span) => (&expression.fields[..], span),
                Bound::Unreadable => continue,
            };
            for field in fields
                .iter()
                .filter(|field| analysis.available(field, facts).is_none() && !is_excused(field))
            {
                let finding = unavailable(analysis, field, bound, span, facts, report);
                report.add(node, finding);
            }
            let finding = match (analysis.bound_types(bound, facts), analysis.declarations[index]) {
                (Err(fault), _) => Some(Finding::error(
                    "expression_invalid",
                    span,
                    format!("the expression {fault}"),
                )),
                (Ok(types), Some(lookup)) => {
                    let declared = lookup
                        .params
                        .iter()
                        .find(|param| param.name == name.text)
                        .and_then(|param| param.ty.scalar());
                    declared
                        .and_then(|declared| param_mismatch(name, declared, types, fields, span))
                }
                (Ok(types), None) if node.kind == Some(Kind::Condition) => {
                    condition_mismatch(types, span)
                }
                (Ok(_), None) => None,
            };
            if let Some(finding) = finding {
                report.add(node, finding);
            }
        }
    }
}

fn unavailable(
    analysis: &Analysis<'_>,
    name: &str,
    bound: &Bound,
    span: &Range<usize>,
    facts: &Facts,
    report: &mut Report,
) -> Finding {
    let Some(&id) = analysis.field_ids.get(name) else {
        let offered = analysis
            .fields
            .iter()
            .enumerate()
            .filter(|(id, _)| facts.is_available(*id))
            .map(|(_, field)| &*field.name);
        let help = report.guess(name, offered).unwrap_or_else(|| match bound {
            Bound::Cel(..) => format!(r#"add it in a node before this one; if you meant text, CEL needs quotes of its own: '"{name}"'"#),
            _ => "add it in a node before this one".to_owned(),
        });
        return Finding::error(
            "field_unavailable",
            span,
            format!("no node provides a field named {name:?}"),
        )
        .help(help);
    };
    let providers = analysis.fields[id].providers.iter().copied();
    let ids = |providers: &mut dyn Iterator<Item = usize>| {
        some_of(providers.map(|node| &*analysis.flow.nodes[node].id.text))
    };
    if facts.is_via_failed(id) {
        let lookups = ids(&mut providers
            .filter(|&node| analysis.graph.successors(node).any(|(_, is_failed)| is_failed)));
        let message = format!(
            "{name:?} is a result of lookup node {lookups}, and a path from its `failed` port leads here with no result"
        );
        Finding::error("lookup_failed_branch_references_result", span, message).help(
            "use it only after `ok`, or give it a default in a mapping on the `failed` branch",
        )
    } else {
        let message = format!(
            "not every path to this node provides the field {name:?}, which comes from {}",
            ids(&mut { providers })
        );
        Finding::error("field_unavailable", span, message).help("move this node after that one, or give the field a default in a mapping on the other paths")
    }
}

fn param_mismatch(
    param: &Text,
    declared: FieldType,
    types: Types,
    fields: &[String],
    span: &Range<usize>,
) -> Option<Finding> {
    let (problem, help) = match (types.unfit_for(declared), fields) {
        (unfit, _) if unfit.is_empty() => return None,
        (Types::NULL, _) => {
            let field = if let [only] = fields { only } else { "FIELD" };
            let help =
                format!("supply a default, as in `{{cel: '{field} == null ? DEFAULT : {field}'}}`");
            ("may be absent, and every param is required".to_owned(), help)
        }
        _ => (
            format!("is {types}"),
            format!(
                "bind a value of type {declared}, or convert this one, as in `{{cel: '{declared}(..)'}}`"
            ),
        ),
    };
    let message = format!(
        "param {:?} is declared {declared}, but the value bound to it {problem}",
        param.text
    );
    Some(Finding::error("lookup_param_type_mismatch", span, message).help(help))
}

fn condition_mismatch(types: Types, span: &Range<usize>) -> Option<Finding> {
    let finding = Finding::error(
        "condition_not_bool",
        span,
        format!("a condition must be true or false, but this is {types}"),
    );
    (!types.unfit_for(FieldType::Bool).is_empty())
        .then(|| finding.help("compare it with something, as in `value == true`"))
}
