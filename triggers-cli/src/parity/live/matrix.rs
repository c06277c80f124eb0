//! Draws the matrix of cases by service, and turns verdicts into findings.

use std::collections::BTreeMap;

use serde_json::json;
use triggers_core::nats::subject;

use super::lookups::{self, Lookup};
use super::verdict::{Case, Verdict};
use crate::report::{Finding, Report, Severity, counted};

pub struct Column<'a> {
    pub service: &'a str,
    /// In the same order for every service. It is empty if this one serves none of the lookups.
    pub verdicts: Vec<(Case, Verdict)>,
    /// A reply that our own caller would take for another kind, in words.
    pub misread: Option<String>,
}

pub fn report(columns: &[Column<'_>]) -> Report {
    let mut report = Report::default();
    let services = || columns.iter().map(|column| column.service);
    let served = columns.iter().find(|column| !column.verdicts.is_empty());
    let cases = served.into_iter().flat_map(|column| &column.verdicts).map(|(case, _)| case);
    let mut cases = Vec::from_iter(cases.enumerate());
    cases.sort_by_key(|(_, case)| case.rule.is_none());

    let mut matrix = Vec::new();
    if served.is_some() {
        report.row(["case", "contract"].into_iter().chain(services()));
    }
    for (index, Case { name, rule }) in cases {
        let cells = || columns.iter().map(|column| column.verdicts.get(index).map_or("-", cell));
        let contract = if rule.is_some() { "settled" } else { "open" };
        report.row([*name, contract].into_iter().chain(cells()));
        matrix.push(json!({
            "case": name,
            "settled": rule.is_some(),
            "section": rule.map(|rule| rule.section.heading()),
            "rule": rule.map(|rule| rule.says),
            "results": BTreeMap::from_iter(services().zip(cells())),
        }));
    }
    report.set("cases", matrix);

    for column in columns {
        let findings = findings(column).into_iter();
        report.findings.extend(findings.map(|finding| finding.with("service", column.service)));
    }
    let failures = counted(report.count(Severity::Error), "failure");
    report.summary = format!("{} checked, {failures}", counted(columns.len(), "service"));
    let verdicts = columns.iter().flat_map(|column| &column.verdicts);
    let not_run = verdicts.filter(|verdict| cell(verdict) == NOT_RUN).count();
    if not_run > 0 {
        report.summary += &format!(", {} not run", counted(not_run, "case"));
    }
    report
}

const NOT_RUN: &str = "not run";

fn cell((case, verdict): &(Case, Verdict)) -> &str {
    match verdict {
        Verdict::Pass => "pass",
        Verdict::Shown(text) => text,
        Verdict::Unserved(_) if case.rule.is_none() => "-",
        Verdict::Unserved(Lookup { to_add: Some(_), .. }) | Verdict::Unsure(_) => NOT_RUN,
        Verdict::Unserved(_) | Verdict::Fail(_) => "FAIL",
    }
}

fn findings(Column { service, verdicts, misread }: &Column<'_>) -> Vec<Finding> {
    if verdicts.is_empty() {
        let message = format!("nothing serves the conformance lookups as service {service:?}");
        let help =
            format!("start a service that answers on {}", subject(service, lookups::ECHO.name));
        return vec![Finding::error("conformance_no_responder", message).help(help)];
    }

    let mut findings = Vec::new();
    for (Case { name, rule }, verdict) in verdicts {
        let Some(rule) = rule else { continue };
        let failure = |why: &str| {
            Finding::error("conformance_failed", format!("{service} fails {name}: {why}"))
        };
        let not_run = |why: &str| {
            let message = format!("{name} was not run on {service}: {why}");
            Finding::new(Severity::Warning, "conformance_not_run", message)
        };
        let finding = match verdict {
            Verdict::Pass | Verdict::Shown(_) => continue,
            Verdict::Fail(why) => failure(why).help(rule.section.cite(rule.says)),
            Verdict::Unsure(why) => not_run(why),
            Verdict::Unserved(Lookup { name, to_add }) => {
                let why = format!("nothing serves {name}");
                match to_add {
                    Some(what) => not_run(&why).help(format!("add {name}, which {what}")),
                    None => failure(&why),
                }
            }
        };
        findings.push(finding.with("case", name));
    }
    if let Some(misread) = misread {
        let warning =
            Finding::new(Severity::Warning, "caller_misreads", format!("{service} {misread}"));
        findings.push(warning.help(
            "the contract shows no error reply, so this is no failure; our caller takes a reply \
             for an error if it has an `error` that is not null",
        ));
    }
    findings
}
