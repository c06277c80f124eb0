//! `schemas update`.

use std::path::Path;

use anyhow::{Result, ensure};

use super::baseline;
use super::ledger::{Ledger, Version};
use super::store::Store;
use super::upstream::{Upstream, differing};
use crate::diff::compare;
use crate::diff::verdict::{self, Acknowledged, version_number};
use crate::files::Snapshot;
use crate::report::{Finding, Report, Severity, counted};

pub fn run(
    store: &mut Store,
    upstream: Option<&Path>,
    version: Option<&str>,
    acknowledged: &Acknowledged,
) -> Result<Report> {
    let existing = Ledger::read(&store.dir)?;
    let novelty = if existing.is_some() { "" } else { ", with a new manifest" };
    let mut ledger = existing.unwrap_or_else(|| Ledger::new(version.unwrap_or("v1")));
    let version = &version.map_or_else(|| ledger.schema_version.clone(), str::to_owned);
    let (number, folder) = (version_number(version).unwrap_or(1), store.dir.join(version));
    let (local, recorded) =
        (store.files(version)?, ledger.version(version).cloned().unwrap_or_default());
    let upstream = upstream.map(|root| Upstream::read(root, version, &ledger)).transpose()?;
    let incoming = upstream.as_ref().map_or(&local, |upstream| &upstream.files);
    ensure!(
        !incoming.is_empty(),
        "{} has no .json file; put the schemas there, or give --upstream",
        folder.display()
    );

    let entry = ledger.open(version);
    match &upstream {
        Some(upstream) => upstream.vouch(&mut entry.source)?,
        None => {
            ensure!(
                recorded.source.commit.is_none(),
                "{} is vendored, and recording local files would credit them to upstream's commit; give --upstream",
                folder.display()
            );
            let name = store
                .dir
                .canonicalize()?
                .file_name()
                .map(|name| name.to_string_lossy().into_owned())
                .unwrap_or_default();
            (entry.source.commit, entry.source.path) = (None, Some(format!("{name}/{version}")));
        }
    }
    entry.record(incoming);

    let (baseline, unknown) = baseline::find(store, version, &recorded, &local, upstream.as_ref());
    ensure!(
        upstream.is_none() || unknown.is_empty(),
        "{} in {} was changed by hand, and what was recorded cannot be found to compare with; restore it first",
        unknown.join(", "),
        folder.display()
    );
    let mut changes = compare(&baseline, incoming)?.changes;
    if differing(&baseline, incoming).is_empty() {
        changes.clear();
    }
    let mut report = verdict::report(changes, acknowledged, number)?;
    for name in unknown {
        let message = format!(
            "{name} has changed, and git does not have the version that was recorded, so the change is not judged in full"
        );
        report.findings.push(
            Finding::new(Severity::Warning, "baseline_unknown", message)
                .help("commit the folder after each update"),
        );
    }

    let is_refused = report.count(Severity::Error) > 0;
    report.set("updated", !is_refused);
    if is_refused {
        let next = format!("v{}", number.saturating_add(1));
        let move_them = format!(
            "put the new schemas in {}, restore these, and ",
            store.dir.join(&next).display()
        );
        let first = if upstream.is_some() { "" } else { &move_them };
        report.summary = format!(
            "nothing is changed, as this would break {version}; {first}update with --schema-version {next}"
        );
        return Ok(report);
    }
    let files = with_backups(incoming, &local, &recorded, &folder, &mut report);
    store.write(&ledger, version, (!differing(&local, incoming).is_empty()).then_some(&files))?;
    let source = upstream
        .as_ref()
        .map(|upstream| format!(", from upstream's {}", upstream.path))
        .unwrap_or_default();
    report.summary = format!(
        "recorded {} in {}{source}{novelty}",
        counted(incoming.len(), "schema"),
        folder.display()
    );
    Ok(report)
}

/// `incoming`, and a copy of each file that it would replace and that nothing else has.
fn with_backups(
    incoming: &Snapshot,
    local: &Snapshot,
    recorded: &Version,
    folder: &Path,
    report: &mut Report,
) -> Snapshot {
    let mut files = incoming.clone();
    for (name, file) in
        differing(local, incoming).into_iter().filter_map(|name| local.get_key_value(name))
    {
        if !recorded.schemas.get(name).is_some_and(|entry| entry.matches(file)) {
            let mut backup = format!("{name}.orig");
            while folder.join(&backup).exists() {
                backup += ".orig";
            }
            let message = format!("{name} had local changes, which are kept beside it as {backup}");
            report.findings.push(Finding::new(Severity::Warning, "schema_replaced", message));
            files.insert(backup, file.clone());
        }
    }
    files
}
