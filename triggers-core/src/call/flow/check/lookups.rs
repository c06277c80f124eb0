//! A lookup node against its declaration.

use std::collections::{HashMap, HashSet};

use super::{Report, some_of};
use crate::call::binding;
use crate::call::flow::analysis::Analysis;
use crate::call::flow::finding::Finding;
use crate::call::flow::model::{Call, Node};
use crate::declare::manifest::{self, Declaration};

pub(super) fn check(analysis: &Analysis<'_>, report: &mut Report) {
    let mut violations = HashMap::new();
    for (index, node) in analysis.flow.nodes.iter().enumerate() {
        let Some(call) = &node.call else { continue };
        if let Some(violation) = binding::bad_lookup_ref(&call.lookup_ref.text) {
            report.add(node, Finding::violation(violation, &call.lookup_ref.span));
        }
        let Some(lookup) = analysis.declarations[index] else {
            let finding = unknown(analysis, call, report);
            report.add(node, finding);
            continue;
        };
        let violations =
            violations.entry((&call.service.text, &lookup.name)).or_insert_with(|| {
                Vec::from_iter(
                    lookup
                        .violations()
                        .into_iter()
                        .chain(manifest::bad_name("service", &call.service.text)),
                )
            });
        for violation in violations {
            let message = format!(
                "the manifest of service {:?} breaks the contract: {}",
                call.service.text, violation.message
            );
            report.add(
                node,
                Finding::error("lookup_declaration_invalid", &call.lookup.span, message),
            );
        }
        check_params(node, call, lookup, report);
        check_collisions(analysis, index, call, report);
    }
}

fn unknown(
    analysis: &Analysis<'_>,
    Call { service, lookup, .. }: &Call,
    report: &mut Report,
) -> Finding {
    let Some(manifest) = analysis.by_service.get(&*service.text) else {
        let services = || analysis.manifests.iter().map(|manifest| &*manifest.service);
        let help = report.guess(&service.text, services()).unwrap_or_else(|| {
            format!("add its manifest to those given, which are for: {}", some_of(services()))
        });
        return Finding::error(
            "lookup_unknown",
            &service.span,
            format!("no manifest is given for service {:?}", service.text),
        )
        .help(help);
    };
    let names = || manifest.runtime_lookups.iter().map(|lookup| &*lookup.name);
    let help = report
        .guess(&lookup.text, names())
        .unwrap_or_else(|| format!("it declares: {}", some_of(names())));
    Finding::error(
        "lookup_unknown",
        &lookup.span,
        format!("service {:?} does not declare a lookup named {:?}", service.text, lookup.text),
    )
    .help(help)
}

fn check_params(node: &Node, call: &Call, lookup: &Declaration, report: &mut Report) {
    let declared: HashSet<_> = lookup.params.iter().map(|param| &*param.name).collect();
    let bound: HashSet<_> = node.bindings.iter().map(|(name, _)| &*name.text).collect();
    let names = || lookup.params.iter().map(|param| &*param.name);
    let unbound = || names().filter(|name| !bound.contains(name));

    for (name, _) in node.bindings.iter().filter(|(name, _)| !declared.contains(&*name.text)) {
        let help = report.guess(&name.text, unbound()).unwrap_or_else(|| {
            format!("remove the binding; the lookup's params are: {}", some_of(names()))
        });
        report.add(
            node,
            Finding::violation(binding::param_undeclared(lookup, &name.text), &name.span)
                .help(help),
        );
    }
    for name in unbound().filter(|_| !(node.is_damaged && bound.is_empty())) {
        let finding = Finding::violation(binding::param_missing(lookup, name), &call.lookup.span);
        report.add(
            node,
            finding.help(format!(
                "under `params`, add `{name}: {{field: FIELD}}` or `{name}: {{cel: EXPRESSION}}`"
            )),
        );
    }
}

fn check_collisions(analysis: &Analysis<'_>, index: usize, call: &Call, report: &mut Report) {
    let Some(facts) = &analysis.incoming[index] else { return };
    let record = &analysis.record;
    for &definition in &record.by_node[index] {
        let field = record.definitions[definition].field;
        let mut providers = analysis.reaching(field, facts).map(|it| record.definitions[it].node);
        let Some(other) = providers.find(|&provider| provider != index) else { continue };
        let message = format!(
            "result field {:?} collides with a field that node {:?} already provides",
            record.fields[field].name, analysis.flow.nodes[other].id.text
        );
        let finding =
            Finding::error("lookup_result_field_collision", &call.lookup_ref.span, message);
        report.add(&analysis.flow.nodes[index], finding.help("choose another `lookup_ref`"));
    }
}
