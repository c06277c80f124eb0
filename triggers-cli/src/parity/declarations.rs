//! `parity declarations`: the suite's reports side by side, against the contract.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use triggers_core::Manifest;
use triggers_core::manifest::Field;

use super::suite::cases::{self, Case, Requirement};
use crate::files::{Source, misspelled_keys};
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

pub fn run(paths: &[PathBuf]) -> Result<Report> {
    let mut sdks = Vec::new();
    for path in paths {
        let source = Source::read(path)?;
        sdks.push((source.parse::<SuiteReport>("a report of the declaration suite")?, source));
    }

    let (cases, mut report, mut matrix) = (cases::all(), Report::default(), Vec::new());
    report.row(["case", "contract"].into_iter().chain(sdks.iter().map(|(_, file)| &*file.name)));
    for case in &cases {
        let mut row = vec![case.name.clone(), case.contract()];
        let mut results = BTreeMap::new();
        for (sdk, file) in &sdks {
            let (mut cell, finding) = judge(case, sdk);
            if let Some(mut finding) = finding {
                if finding.severity == Severity::Error {
                    cell = "FAIL";
                }
                finding.message = format!("{} {}", file.name, finding.message);
                let finding = finding.help(&case.rule).at(file.locate(0..0));
                report.findings.push(finding.with("case", &case.name).with("sdk", &file.name));
            }
            row.push(cell.to_owned());
            results.insert(&file.name, cell);
        }
        matrix.push(json!({"case": case.name, "contract": case.contract(), "results": results}));
        report.row(row);
    }
    report.set("cases", matrix);
    report.summary = format!(
        "{} checked on {}, {}",
        counted(sdks.len(), "SDK"),
        counted(cases.len(), "case"),
        counted(report.count(Severity::Error), "failure")
    );
    Ok(report)
}

/// The matrix's cell, and what is wrong. The finding's message follows the report's name.
fn judge(case: &Case, sdk: &SuiteReport) -> (&'static str, Option<Finding>) {
    let name = &case.name;
    let Some(spelling) = case.spelling(sdk.language) else { return ("-", None) };
    let Some(outcome) = sdk.cases.get(name) else {
        let message = format!("has no verdict on {name}; write the suite again, and run it");
        return ("missing", Some(Finding::error("case_missing", message)));
    };
    let requirement = case.requirement(spelling);
    let (cell, reason) = match outcome {
        Outcome::Accepted { manifest } => {
            return ("accepted", judge_fields(case, requirement, manifest));
        }
        Outcome::Refused { reason } => ("refused", reason),
        Outcome::Crashed { reason } => ("crashed", reason),
    };
    let reason = reason.as_deref().unwrap_or("no reason given").trim();
    let finding = match (requirement, outcome) {
        (Requirement::Accepted, _) => Some(Finding::error(
            "wrongly_refused",
            format!("refuses {name}, which the contract allows: {reason:.300}"),
        )),
        (Requirement::Refused, Outcome::Crashed { .. }) => Some(Finding::new(
            Severity::Warning,
            "refusal_not_quiet",
            format!(
                "crashes on {name}, and should fail when it builds the manifest: {reason:.300}"
            ),
        )),
        _ => None,
    };
    (cell, finding)
}

fn judge_fields(
    case: &Case,
    requirement: Requirement,
    manifest: &Map<String, Value>,
) -> Option<Finding> {
    let name = &case.name;
    match requirement {
        Requirement::Open => None,
        Requirement::Refused => {
            let message = format!("accepts {name}, which the contract refuses");
            Some(Finding::error("wrongly_accepted", message))
        }
        Requirement::Accepted => {
            let (required, derived) = (signature(&case.params, &case.result), derived(manifest));
            let message = format!("derives {derived} for {name}, and should derive {required}");
            (derived != required).then(|| Finding::error("fields_differ", message))
        }
    }
}

/// The one lookup of `manifest` as a signature, or else what the manifest holds.
fn derived(manifest: &Map<String, Value>) -> String {
    let manifest = Value::Object(manifest.clone());
    if let Some(key) = misspelled_keys(&manifest).first() {
        return format!("the key {:?} in place of `{}`", key.written, key.expected);
    }
    let lookups = match Manifest::deserialize(manifest) {
        Ok(manifest) => manifest.runtime_lookups,
        Err(error) => return format!("a manifest that cannot be read ({error})"),
    };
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
