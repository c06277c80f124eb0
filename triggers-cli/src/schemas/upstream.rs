//! The checkout that schemas are vendored from.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::ledger::{Ledger, Origin};
use crate::diff::verdict::version_number;
use crate::files::git::Checkout;
use crate::files::{self, Snapshot};

pub struct Upstream<'a> {
    root: &'a Path,
    /// The folder within it.
    pub path: String,
    pub files: Snapshot,
}

impl<'a> Upstream<'a> {
    pub fn read(root: &'a Path, version: &str, ledger: &Ledger) -> Result<Self> {
        // An upstream that breaks its v1 in place has no v2, so our next version takes its v1.
        let is_next = version_number(version)
            == version_number(&ledger.schema_version).and_then(|newest| newest.checked_add(1));
        let recorded = ledger
            .version(version)
            .or(is_next.then(|| ledger.newest()))
            .and_then(|known| known.source.path.clone());
        let sibling = |path: &String| {
            Some(format!(
                "{}/{version}",
                path.rsplit_once('/').filter(|(_, last)| version_number(last).is_some())?.0
            ))
        };
        let usual =
            recorded.as_ref().and_then(sibling).unwrap_or_else(|| format!("schemas/{version}"));
        let path = [Some(usual.clone()), recorded]
            .into_iter()
            .flatten()
            .find(|path| root.join(path).is_dir());
        let path = path.with_context(|| {
            format!(
                "{} has no folder {usual}; check --schema-version, and that --upstream is \
                 the top of the checkout",
                root.display()
            )
        })?;
        let files = files::snapshot(&root.join(&path))?;
        ensure!(
            !files.is_empty(),
            "{} has no .json file; export the schemas there first",
            root.join(&path).display()
        );
        Ok(Self { root, path, files })
    }

    fn checkout(&self) -> Result<Checkout> {
        let (checkout, within) = Checkout::around(self.root)?;
        ensure!(
            within.is_empty(),
            "{} is no checkout of its own but a folder inside {}, whose commit is not \
             upstream's; clone upstream, and give that",
            self.root.display(),
            checkout.0.display()
        );
        Ok(checkout)
    }

    /// Notes in `origin` the commit that has exactly these files.
    pub fn vouch(&self, origin: &mut Origin) -> Result<()> {
        let checkout = self.checkout()?;
        let commit = checkout.commit("HEAD")?;
        let dirty = Vec::from_iter(
            differing(&checkout.snapshot(&commit, &self.path)?, &self.files)
                .into_iter()
                .map(str::to_owned),
        );
        ensure!(
            dirty.is_empty(),
            "{} has uncommitted changes to {}, so no commit can be recorded for them; \
             commit or stash them there",
            self.root.join(&self.path).display(),
            dirty.join(", ")
        );
        origin.repository = origin.repository.take().or_else(|| repository(&checkout.origin()?));
        (origin.commit, origin.path) = (Some(commit), Some(self.path.clone()));
        Ok(())
    }

    /// The files as they were when `origin` was recorded, if this checkout has that commit.
    pub fn as_recorded(&self, origin: &Origin) -> Option<Snapshot> {
        let checkout = self.checkout().ok()?;
        checkout
            .snapshot(&checkout.commit(origin.commit.as_ref()?).ok()?, origin.path.as_ref()?)
            .ok()
    }
}

/// The names of the files that one side lacks, or has with other text.
pub fn differing<'a>(a: &'a Snapshot, b: &'a Snapshot) -> BTreeSet<&'a str> {
    let is_different =
        |name: &&String| a.get(*name).map(|file| &file.text) != b.get(*name).map(|file| &file.text);
    a.keys().chain(b.keys()).filter(is_different).map(String::as_str).collect()
}

/// `owner/name` from a remote's URL, whose other parts may hold a token. A local path gives none.
fn repository(url: &str) -> Option<String> {
    let (_, remote) = url
        .split(['?', '#'])
        .next()?
        .rsplit_once('@')
        .or(url.split_once("://").filter(|(scheme, _)| *scheme != "file"))?;
    let (_host, path) = remote.split(['?', '#']).next()?.split_once([':', '/'])?;
    let parts: Vec<_> = path.trim_end_matches('/').trim_end_matches(".git").split('/').collect();
    Some(parts[parts.len().saturating_sub(2)..].join("/"))
}
