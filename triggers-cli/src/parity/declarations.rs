//! `parity declarations`: the suite's reports side by side, against the contract.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use triggers_core::Manifest;
use triggers_core::manifest::Field;

use super::keys::{self, OtherKey};
use super::suite::cases::{CASES, Case, Requirement};
use crate::files::{Document, Source};
use crate::language::Language;
use crate::report::{Finding, Report, Severity, counted};

/// What a suite's runner prints.
#[derive(Deserialize)]
struct SuiteReport {
    language: Language,
    cases: BTreeMap<String, Outcome>,
}

#[derive(Deserialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
enum Outcome {
    Accepted {
        manifest: Map<String, Value>,
    },
    Refused {
        reason: Option<String>,
    },
    /// A panic, or an exception at the call site.
    Crashed {
        reason: Option<String>,
    },
}

/// One SDK's part of the matrix: a cell for each case.
struct Column {
    cells: Vec<&'static str>,
    findings: Vec<Finding>,
}

pub fn run(paths: &[PathBuf]) -> Result<Report> {
    let sources: Vec<_> = paths.iter().map(|path| Source::read(path)).collect::<Result<_>>()?;
    judge_reports(&sources)
}

pub fn judge_reports(sources: &[Source]) -> Result<Report> {
    let columns: Vec<_> = sources.iter().map(column).collect::<Result<_>>()?;
    let names = || sources.iter().map(|source| &*source.name);

    let (mut report, mut matrix) = (Report::default(), Vec::new());
    report.row(["case", "contract"].into_iter().chain(names()));
    for (index, case) in CASES.iter().enumerate() {
        let cells = || columns.iter().map(|column| column.cells[index]);
        let contract = case.contract();
        report.row([&*case.name, &contract].into_iter().chain(cells()));
        matrix.push(json!({
            "case": case.name,
            "contract": contract,
            "section": case.section.map(|section| section.heading()),
            "rule": case.rule,
            "results": BTreeMap::from_iter(names().zip(cells())),
        }));
    }
    report.set("cases", matrix);
    report.findings.extend(columns.into_iter().flat_map(|column| column.findings));
    report.summary = format!(
        "{} checked on {}, {}",
        counted(sources.len(), "SDK"),
        counted(CASES.len(), "case"),
        counted(report.count(Severity::Error), "failure")
    );
    Ok(report)
}

fn column(source: &Source) -> Result<Column> {
    let sdk: SuiteReport = source.parse("a report of the declaration suite")?;
    let document = Document::parse(source)?;
    let mut judge =
        Judge { sdk: &sdk, document: &document, of_sdk: Vec::new(), of_cases: Vec::new() };
    let cells = CASES.iter().map(|case| judge.cell(case)).collect();

    // An SDK writes all of its manifests in one way, so each fault in that is told once.
    let mut told = HashSet::new();
    judge.of_sdk.retain(|(finding, _)| told.insert(finding.message.clone()));
    judge.of_sdk.append(&mut judge.of_cases);
    let findings = document.point(judge.of_sdk).into_iter();
    Ok(Column { cells, findings: findings.map(|it| it.with("sdk", &source.name)).collect() })
}

/// Collects one report's findings, each with the value that it points at.
struct Judge<'a> {
    sdk: &'a SuiteReport,
    document: &'a Document<'a>,
    of_sdk: Vec<(Finding, &'a Value)>,
    of_cases: Vec<(Finding, &'a Value)>,
}

impl<'a> Judge<'a> {
    fn cell(&mut self, case: &Case) -> &'static str {
        let (file, name) = (self.file(), &case.name);
        let Some(spelling) = case.spelling(self.sdk.language) else { return "-" };
        let requirement = case.requirement(spelling);
        let (cell, reason) = match self.sdk.cases.get(name) {
            None => return self.missing(case),
            Some(Outcome::Accepted { manifest }) => {
                return self.accepted(case, requirement, manifest);
            }
            Some(Outcome::Refused { reason }) => ("refused", reason),
            Some(Outcome::Crashed { reason }) => ("crashed", reason),
        };
        let reason = reason.as_deref().unwrap_or("no reason given").trim();
        if requirement == Requirement::Accepted {
            let message =
                format!("{file} refuses {name}, which the contract allows: {reason:.300}");
            return self.fail(case, Finding::error("wrongly_refused", message));
        }
        if requirement != Requirement::Open && cell == "crashed" {
            let message = format!(
                "{file} crashes on {name}, and should fail when it builds the manifest: \
                 {reason:.300}"
            );
            self.add(case, Finding::new(Severity::Warning, "refusal_not_quiet", message));
        }
        cell
    }

    fn missing(&mut self, case: &Case) -> &'static str {
        let file = self.file();
        // A report that has none of a release's new cases was written by an earlier suite.
        let mut as_new = CASES.iter().filter(|other| other.since == case.since);
        if let Some(release) = &case.since
            && !as_new.any(|other| self.sdk.cases.contains_key(&other.name))
        {
            let message = format!("{file} has none of the cases that {release} added");
            let warning = Finding::new(Severity::Warning, "cases_not_run", message);
            self.of_sdk
                .push((warning.help("write the suite again, and run it"), &self.document.json));
            return "not run";
        }
        let message =
            format!("{file} has no verdict on {}; write the suite again, and run it", case.name);
        self.fail(case, Finding::error("case_missing", message))
    }

    fn accepted(
        &mut self,
        case: &Case,
        requirement: Requirement,
        manifest: &Map<String, Value>,
    ) -> &'static str {
        let (file, name) = (self.file(), &case.name);
        match requirement {
            Requirement::Open => return "accepted",
            Requirement::Refused => {
                let message = format!("{file} accepts {name}, which the contract refuses");
                return self.fail(case, Finding::error("wrongly_accepted", message));
            }
            Requirement::Accepted | Requirement::DeclaredOrRefused => {}
        }

        let outcome = self.outcome(case);
        let written = outcome.get("manifest").unwrap_or(outcome);
        self.of_sdk.extend(keys::faults(file, written));
        let derived = match Manifest::deserialize(manifest) {
            Ok(mut manifest) => {
                let other_keys = keys::adopt_lists(&mut manifest);
                self.of_sdk.extend(other_keys.iter().map(|key| (key.finding(file), written)));
                if other_keys.iter().any(|key| matches!(key, OtherKey::Unread(_))) {
                    return "not judged";
                }
                derived(&manifest)
            }
            Err(error) => format!("a manifest that cannot be read ({error})"),
        };
        let required = signature(&case.params, &case.result);
        if derived == required {
            return "accepted";
        }
        let mut message =
            format!("{file} derives {derived} for {name}, and should derive {required}");
        if requirement == Requirement::DeclaredOrRefused {
            message += " or refuse it";
        }
        self.fail(case, Finding::error("fields_differ", message))
    }

    fn fail(&mut self, case: &Case, finding: Finding) -> &'static str {
        self.add(case, finding);
        "FAIL"
    }

    fn add(&mut self, case: &Case, finding: Finding) {
        let rule = case.section.map_or_else(|| case.rule.clone(), |it| it.cite(&case.rule));
        self.of_cases.push((finding.help(rule).with("case", &case.name), self.outcome(case)));
    }

    fn file(&self) -> &'a str {
        &self.document.source.name
    }

    /// The case's outcome as it is written, or the whole report if it has none.
    fn outcome(&self, case: &Case) -> &'a Value {
        let json = &self.document.json;
        json["cases"].get(&case.name).unwrap_or(json)
    }
}

/// The one lookup of `manifest` as a signature, or else how many it has.
fn derived(manifest: &Manifest) -> String {
    let lookups = &manifest.runtime_lookups;
    let [lookup] = &lookups[..] else { return counted(lookups.len(), "lookup") };
    let spelled = |field: &Field| {
        format!("{}: {}{}", field.name, if field.required { "" } else { "optional " }, field.ty)
    };
    let all_spelled = |fields: &[Field]| fields.iter().map(spelled).collect::<Vec<_>>();
    signature(&all_spelled(&lookup.params), &all_spelled(&lookup.result_fields))
}

/// The contract gives fields no order, so they are sorted.
fn signature(params: &[String], result: &[String]) -> String {
    let [params, result] = [params, result].map(|fields| {
        let mut fields = fields.to_vec();
        fields.sort();
        fields.join(", ")
    });
    format!("({params}) -> ({result})")
}
