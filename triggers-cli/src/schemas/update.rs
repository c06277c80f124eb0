//! `schemas update`.

use std::path::Path;

use anyhow::{Result, ensure};

use super::ledger::{self, Ledger, Version};
use super::store::Store;
use super::upstream::{Upstream, differing};
use crate::diff::compare;
use crate::diff::verdict::{self, Acknowledged, version_number};
use crate::files::git::Checkout;
use crate::files::{Snapshot, Source};
use crate::report::{Finding, Report, Severity, counted};

pub fn run(
    store: &mut Store,
    upstream: Option<&Path>,
    version: Option<&str>,
    acknowledged: &Acknowledged,
) -> Result<Report> {
    let mut ledger =
        Ledger::read(&store.dir)?.unwrap_or_else(|| Ledger::new(version.unwrap_or("v1")));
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
            let name = std::path::absolute(&store.dir)?
                .file_name()
                .map(|name| name.to_string_lossy().into_owned())
                .unwrap_or_default();
            (entry.source.commit, entry.source.path) = (None, Some(format!("{name}/{version}")));
        }
    }
    entry.record(incoming);

    let (baseline, unknown) = baseline(store, version, &recorded, &local, upstream.as_ref());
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
    let warning = |name| {
        Finding::new(
            Severity::Warning,
            "baseline_unknown",
            format!(
                "{name} has changed, and git does not have the version that was recorded, so the change is not judged in full"
            ),
        )
    };
    report.findings.extend(
        unknown.iter().map(|name| warning(name).help("commit the folder after each update")),
    );

    let is_refused = report.count(Severity::Error) > 0;
    report.set("updated", !is_refused);
    report.summary = if is_refused {
        let next = format!("v{}", number.saturating_add(1));
        let first = if upstream.is_some() {
            String::new()
        } else {
            format!(
                "put the new schemas in {}, restore these, and ",
                store.dir.join(&next).display()
            )
        };
        format!(
            "nothing is changed, as this would break {version}; {first}update with --schema-version {next}"
        )
    } else {
        // Files that nothing records, and hand edits, would be lost for good.
        let is_ours = |name: &str| {
            recorded.schemas.get(name).is_some_and(|entry| entry.matches(&local[name]))
        };
        let at_risk: Vec<_> = differing(&local, incoming)
            .into_iter()
            .filter(|name| local.contains_key(*name) && !is_ours(name))
            .collect();
        report.findings.extend(at_risk.iter().map(|name| {
            Finding::new(
                Severity::Warning,
                "schema_replaced",
                format!("{name} had local changes, which are kept beside it as {name}.orig"),
            )
        }));
        let mut files = incoming.clone();
        files.extend(at_risk.iter().map(|name| (format!("{name}.orig"), local[*name].clone())));
        store.write(
            &ledger,
            version,
            (!differing(&local, incoming).is_empty()).then_some(&files),
        )?;
        let source = upstream
            .as_ref()
            .map(|upstream| format!(", from upstream's {}", upstream.path))
            .unwrap_or_default();
        format!("recorded {} as {version}{source}", counted(incoming.len(), "schema"))
    };
    Ok(report)
}

/// The files as they were recorded, and the names of those for which only a stand-in is found.
fn baseline(
    store: &Store,
    version: &str,
    recorded: &Version,
    local: &Snapshot,
    upstream: Option<&Upstream<'_>>,
) -> (Snapshot, Vec<String>) {
    // Files that were copied in before there was a manifest are what clients know.
    if recorded.schemas.is_empty() && upstream.is_some() {
        return (local.clone(), Vec::new());
    }
    let (committed, vendored) = (
        committed(store, version),
        upstream.and_then(|upstream| upstream.as_recorded(&recorded.source)),
    );
    let (mut files, mut unknown) = (Snapshot::new(), Vec::new());
    for (name, entry) in &recorded.schemas {
        let candidates = [
            committed.as_ref(),
            Some(local),
            vendored.as_ref(),
            upstream.map(|upstream| &upstream.files),
        ];
        let mut candidates = candidates.into_iter().flatten().filter_map(|files| files.get(name));
        let exact = candidates.clone().find(|file| entry.matches(file));
        unknown.extend(exact.is_none().then(|| name.clone()));
        // With no copy at all, an empty schema still shows that the file is removed.
        let file = exact
            .or_else(|| candidates.next())
            .cloned()
            .or_else(|| Source::new(name.clone(), b"{}").ok());
        files.extend(file.map(|file| (name.clone(), file)));
    }
    (files, unknown)
}

/// The version's files at the last commit that changed the manifest.
fn committed(store: &Store, version: &str) -> Option<Snapshot> {
    let (checkout, manifest) = Checkout::around(&store.dir.join(ledger::FILE)).ok()?;
    checkout
        .snapshot(
            &checkout.last_change(&manifest)?,
            &format!("{}{version}", manifest.strip_suffix(ledger::FILE)?),
        )
        .ok()
}
