//! `schemas update`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::baseline::{self, Baseline};
use super::ledger::{Ledger, Version};
use super::store::{Edit, Store};
use super::upstream::{Upstream, differing};
use crate::diff::verdict::{self, Acknowledged, Judged, version_number};
use crate::diff::{compare, rules};
use crate::files::Snapshot;
use crate::report::{Finding, Report, Severity, counted};

pub fn run(
    store: &Store,
    upstream: Option<&Path>,
    version: Option<&str>,
    acknowledged: &Acknowledged,
) -> Result<Report> {
    let existing = Ledger::read(&store.dir)?;
    let novelty = if existing.is_some() { "" } else { ", with a new manifest" };
    let mut ledger = existing.unwrap_or_else(|| Ledger::new(version.unwrap_or("v1")));
    let version = &version.unwrap_or(&ledger.schema_version).to_owned();
    let (number, folder) = (version_number(version).unwrap_or(1), store.dir.join(version));
    let folder = folder.display();

    let local = store.files(version)?;
    let recorded = ledger.version(version).cloned().unwrap_or_default();
    let upstream = upstream.map(|root| Upstream::read(root, version, &ledger)).transpose()?;
    let incoming = upstream.as_ref().map_or(&local, |upstream| &upstream.files);
    ensure!(
        !incoming.is_empty(),
        "{folder} has no .json file; put the schemas there, or give --upstream"
    );

    let entry = ledger.open(version);
    if let Some(upstream) = &upstream {
        upstream.vouch(&mut entry.source)?;
    } else {
        ensure!(
            recorded.source.commit.is_none(),
            "{folder} is vendored, and recording local files would credit them to upstream's \
             commit; give --upstream"
        );
        let dir = store.dir.canonicalize()?;
        let name = dir.file_name().unwrap_or_default().to_string_lossy();
        (entry.source.commit, entry.source.path) = (None, Some(format!("{name}/{version}")));
    }
    entry.record(incoming);

    let baseline = baseline::find(store, version, &recorded, &local, upstream.as_ref());
    ensure!(
        upstream.is_none() || baseline.unknown.is_empty(),
        "{} in {folder} was changed by hand, and what was recorded cannot be found to compare \
         with; restore it first",
        baseline.unknown.join(", "),
    );
    let mut report = verdict::report(changes(&baseline, incoming)?, acknowledged, number)?;
    let is_refused = report.count(Severity::Error) > 0;
    report.set("updated", !is_refused);
    if is_refused {
        let next = format!("v{}", number.saturating_add(1));
        report.summary = format!("nothing is changed, as this could break {version}; ");
        if upstream.is_none() {
            let next = store.dir.join(&next);
            report.summary +=
                &format!("put the new schemas in {}, restore these, and ", next.display());
        }
        report.summary += &format!("update with --schema-version {next}");
        return Ok(report);
    }

    let mut edits = schema_edits(store, version, incoming, &local, &recorded, &mut report)?;
    for (name, text) in ledger.into_files() {
        if text.is_some() || store.dir.join(name).exists() {
            edits.push(Edit { path: name.into(), bytes: text.map(String::into_bytes) });
        }
    }
    store.apply(edits)?;
    let source = upstream.as_ref().map(|upstream| format!(", from upstream's {}", upstream.path));
    let (count, source) = (counted(incoming.len(), "schema"), source.unwrap_or_default());
    report.summary = format!("recorded {count} in {folder}{source}{novelty}");
    Ok(report)
}

fn changes(baseline: &Baseline, incoming: &Snapshot) -> Result<Vec<Judged>> {
    // The comparison also refuses a file that is not JSON, so it runs even when nothing differs.
    let mut changes = compare(&baseline.files, incoming)?.changes;
    if differing(&baseline.files, incoming).is_empty() {
        changes.clear();
    }
    for name in &baseline.unknown {
        changes.push(Judged {
            rule: rules::BASELINE_UNKNOWN,
            place: name.clone(),
            message: format!(
                "{name} has changed, and git does not have the version that was recorded"
            ),
            location: incoming.get(name).or(baseline.files.get(name)).map(|file| file.locate(0..0)),
        });
    }
    Ok(changes)
}

/// What turns `local` into `incoming`, with a copy of each replaced file that nothing else has.
fn schema_edits(
    store: &Store,
    version: &str,
    incoming: &Snapshot,
    local: &Snapshot,
    recorded: &Version,
    report: &mut Report,
) -> Result<Vec<Edit>> {
    let (folder, mut edits) = (Path::new(version), Vec::new());
    for name in differing(local, incoming) {
        let bytes = incoming.get(name).map(|file| file.text.clone().into_bytes());
        edits.push(Edit { path: folder.join(name), bytes });

        let Some(file) = local.get(name) else { continue };
        // Only a file that came from upstream, and is unchanged, can be had again.
        let is_as_recorded = recorded.schemas.get(name).is_some_and(|entry| entry.matches(file));
        if !is_as_recorded || recorded.source.commit.is_none() {
            let mut backup = format!("{name}.orig");
            while store.dir.join(folder).join(&backup).exists() {
                backup += ".orig";
            }
            let message = format!("{name} had local changes, which are kept beside it as {backup}");
            let warning = Finding::new(Severity::Warning, "schema_replaced", message);
            report.findings.push(warning.at(file.locate(0..0)));
            // The text has lost its encoding and its line endings, so the file is read again.
            let original = fs::read(store.dir.join(folder).join(name))
                .with_context(|| format!("cannot read {}", file.name))?;
            edits.push(Edit { path: folder.join(backup), bytes: Some(original) });
        }
    }
    Ok(edits)
}
