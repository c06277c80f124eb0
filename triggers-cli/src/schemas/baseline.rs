//! Finds the files as they were recorded, which an update is judged against.

use super::ledger::{self, Version};
use super::store::Store;
use super::upstream::Upstream;
use crate::files::git::Checkout;
use crate::files::{Snapshot, Source};

#[derive(Default)]
pub struct Baseline {
    pub files: Snapshot,
    /// The files that are not found as they were recorded. Another version stands in for each.
    pub unknown: Vec<String>,
}

pub fn find(
    store: &Store,
    version: &str,
    recorded: &Version,
    local: &Snapshot,
    upstream: Option<&Upstream<'_>>,
) -> Baseline {
    // Files that were copied in before there was a manifest are what clients know.
    if recorded.schemas.is_empty() && upstream.is_some() {
        return Baseline { files: local.clone(), unknown: Vec::new() };
    }
    // Usually the folder is as it was recorded, and git need not be asked.
    let as_it_is = search(recorded, std::slice::from_ref(local));
    if as_it_is.unknown.is_empty() {
        return as_it_is;
    }
    let mut copies = committed(store, version).unwrap_or_default();
    copies.extend([local.clone(), store.replaced_files(version)]);
    if let Some(upstream) = upstream {
        copies.extend(upstream.as_recorded(&recorded.source));
        copies.push(upstream.files.clone());
    }
    search(recorded, &copies)
}

fn search(recorded: &Version, copies: &[Snapshot]) -> Baseline {
    let mut baseline = Baseline::default();
    for (name, entry) in &recorded.schemas {
        let mut candidates = copies.iter().filter_map(|files| files.get(name));
        let exact = candidates.clone().find(|file| entry.matches(file));
        if exact.is_none() {
            baseline.unknown.push(name.clone());
        }
        // With no copy at all, an empty schema still shows that the file is removed.
        let empty = || Source::new(name.clone(), b"{}").expect("it is text");
        let file = exact.or_else(|| candidates.next()).cloned().unwrap_or_else(empty);
        baseline.files.insert(name.clone(), file);
    }
    baseline
}

/// The version's files at the last commit that changed the manifest, and at the last ten that
/// changed them.
fn committed(store: &Store, version: &str) -> Option<Vec<Snapshot>> {
    let (checkout, manifest) = Checkout::around(&store.dir.join(ledger::FILE)).ok()?;
    let folder = format!("{}{version}", manifest.strip_suffix(ledger::FILE)?);
    let commits =
        [checkout.last_changes(&manifest, 1), checkout.last_changes(&folder, 10)].concat();
    Some(commits.iter().filter_map(|commit| checkout.snapshot(commit, &folder).ok()).collect())
}
