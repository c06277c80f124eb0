//! `schemas check` and `schemas check-upstream`, which change nothing.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::de::IgnoredAny;

use super::ledger;
use super::store::Store;
use super::upstream::{Upstream, differing};
use crate::diff::compare;
use crate::diff::verdict::{self, Acknowledged, version_number};
use crate::report::{Finding, Report, Severity, counted};

pub fn local(store: &Store, only: Option<&str>) -> Result<Report> {
    let (ledger, mut report, mut checked) = (store.ledger()?, Report::default(), 0);
    let folders = store
        .dir
        .read_dir()?
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
        .filter(|name| version_number(name).is_some());
    let mut versions: BTreeSet<_> =
        folders.chain(ledger.versions().map(|(name, _)| name.to_owned())).collect();
    versions.retain(|version| only.is_none_or(|only| only == version));
    ensure!(
        !versions.is_empty(),
        "{} has no version {}",
        store.dir.display(),
        only.unwrap_or_default()
    );

    for version in versions {
        let (recorded, files) =
            (ledger.version(&version).cloned().unwrap_or_default().schemas, store.files(&version)?);
        for name in BTreeSet::from_iter(recorded.keys().chain(files.keys())) {
            checked += 1;
            let (code, fault) = match (recorded.get(name), files.get(name)) {
                (Some(entry), Some(file)) if entry.matches(file) => {
                    match file.parse::<IgnoredAny>("JSON") {
                        Ok(_) => continue,
                        Err(_) => ("schema_invalid", "is not valid JSON, though it is recorded in"),
                    }
                }
                (Some(_), Some(_)) => {
                    ("schema_modified", "does not have the hash that is recorded in")
                }
                (Some(_), None) => ("schema_missing", "is missing, though it is recorded in"),
                (None, _) => ("schema_unrecorded", "is not recorded in"),
            };
            let path = store.dir.join(&version).join(name);
            let message = format!("{} {fault} {}", path.display(), ledger::FILE);
            let help = format!(
                "undo the change, or run `triggers schemas update --schema-version {version}`, \
                 with --upstream if these are vendored"
            );
            let location = files.get(name).map(|file| file.locate(0..0));
            report.findings.push(Finding::error(code, message).at(location).help(help));
        }
    }
    report.summary = format!(
        "{} checked; {} from {}",
        counted(checked, "schema"),
        drift(report.findings.len()),
        ledger::FILE
    );
    Ok(report)
}

pub fn against_upstream(store: &Store, root: &Path, version: Option<&str>) -> Result<Report> {
    let ledger = store.ledger()?;
    let version = version.unwrap_or(&ledger.schema_version);
    let (ours, upstream) = (store.files(version)?, Upstream::read(root, version, &ledger)?);
    let drifted = differing(&ours, &upstream.files);
    let mut report = Report::default();
    if !drifted.is_empty() {
        report = verdict::report(
            compare(&ours, &upstream.files)?.changes,
            &Acknowledged::default(),
            version_number(version).unwrap_or(1),
        )?;
        report.summary.insert_str(0, "; to take them would be ");
        // These only show what an update would report, so errors become warnings.
        for change in &mut report.findings {
            change.severity = change.severity.max(Severity::Warning);
            change.help.truncate(1);
        }
    }
    for name in &drifted {
        let fault = match (ours.get(*name), upstream.files.get(*name)) {
            (Some(_), Some(_)) => "differs from upstream's",
            (Some(_), None) => "is no longer upstream",
            (None, _) => "is upstream, and not here",
        };
        let finding = Finding::error(
            "upstream_drift",
            format!("{} {fault}", store.dir.join(version).join(name).display()),
        );
        report.findings.push(
            finding
                .at(ours.get(*name).map(|file| file.locate(0..0)))
                .help("run `triggers schemas update` with this --upstream"),
        );
    }
    report.summary.insert_str(
        0,
        &format!(
            "{} checked; {} from upstream's {}",
            counted(upstream.files.len(), "schema"),
            drift(drifted.len()),
            upstream.path
        ),
    );
    Ok(report)
}

fn drift(count: usize) -> String {
    match count {
        0 => "none differs".to_owned(),
        1 => "1 differs".to_owned(),
        _ => format!("{count} differ"),
    }
}
