//! Finds the files as they were recorded, which an update is judged against.

use super::ledger::{self, Version};
use super::store::Store;
use super::upstream::Upstream;
use crate::files::git::Checkout;
use crate::files::{Snapshot, Source};

/// The files, and the names of those for which only a stand-in is found.
pub fn find(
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
    // Usually the folder is as it was recorded, and git need not be asked.
    let intact = recorded.schemas.iter().map(|(name, entry)| {
        Some((name.clone(), local.get(name).filter(|file| entry.matches(file))?.clone()))
    });
    if let Some(files) = intact.collect() {
        return (files, Vec::new());
    }
    let (committed, vendored) = (
        committed(store, version).unwrap_or_default(),
        upstream.and_then(|upstream| upstream.as_recorded(&recorded.source)),
    );
    let copies: Vec<_> = committed
        .iter()
        .chain([local])
        .chain(&vendored)
        .chain(upstream.map(|upstream| &upstream.files))
        .collect();
    let (mut files, mut unknown) = (Snapshot::new(), Vec::new());
    for (name, entry) in &recorded.schemas {
        let mut candidates = copies.iter().filter_map(|files| files.get(name));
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

/// The version's files at the last commit that changed the manifest, and at the latest that changed them.
fn committed(store: &Store, version: &str) -> Option<Vec<Snapshot>> {
    let (checkout, manifest) = Checkout::around(&store.dir.join(ledger::FILE)).ok()?;
    let folder = format!("{}{version}", manifest.strip_suffix(ledger::FILE)?);
    let commits =
        checkout.last_changes(&manifest, 1).into_iter().chain(checkout.last_changes(&folder, 10));
    Some(commits.filter_map(|commit| checkout.snapshot(&commit, &folder).ok()).collect())
}
