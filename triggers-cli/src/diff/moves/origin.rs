//! Chooses which old file a new one was. git alone does not do: it misses a move that is not
//! staged, and one in which half of the bytes changed.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};

use super::likeness::{Outline, file_name, shared_ending};
use crate::files::Source;

/// A file that the commit has, and that is no longer at its path.
pub struct Gone {
    pub path: String,
    pub source: Source,
    pub outline: Outline,
    /// Something else now has its path. Only its identity can then show that it has moved.
    pub is_replaced: bool,
    /// Where git's own detection of renames says that it went.
    pub went_to: Option<String>,
}

pub struct Origins<'a> {
    gone: &'a [Gone],
    /// Each file under its identity, its name and where it went. Without this, a folder that has
    /// moved would take the square of its size.
    index: HashMap<&'a str, Vec<&'a Gone>>,
    /// The names of the files whose origins are wanted.
    new_names: HashSet<&'a str>,
}

/// How strongly something suggests that a file is the origin. Zero is not at all.
type Sign<'a> = &'a dyn Fn(&Gone) -> usize;

impl<'a> Origins<'a> {
    pub fn new(gone: &'a [Gone], new_paths: impl Iterator<Item = &'a str>) -> Self {
        let mut index = HashMap::<_, Vec<_>>::new();
        for file in gone {
            let name = Some(file_name(&file.path));
            let keys = [file.outline.identity.as_deref(), name, file.went_to.as_deref()];
            keys.into_iter().flatten().for_each(|key| index.entry(key).or_default().push(file));
        }
        Self { gone, index, new_names: new_paths.map(file_name).collect() }
    }

    /// The file that the one at `path` was, if it is not new.
    pub fn of(&self, path: &str, outline: &Outline) -> Result<Option<&'a Gone>> {
        let by_identity = |file: &Gone| usize::from(outline.has_identity_of(&file.outline));
        let by_name = |file: &Gone| {
            let is_other = self.went_elsewhere(file, path)
                || outline.is_another_service(&file.outline)
                || (outline.is_a_contract && !file.outline.is_a_contract);
            if is_other { 0 } else { shared_ending(&file.path, path) }
        };
        let by_git = |file: &Gone| usize::from(file.went_to.as_deref() == Some(path));
        let by_content = |file: &Gone| {
            if self.went_elsewhere(file, path) { 0 } else { outline.likeness(&file.outline) }
        };

        let is_possible = |file: &&Gone| {
            file.outline.is_manifest == outline.is_manifest
                && (!file.is_replaced || outline.has_identity_of(&file.outline))
        };
        let keys = [outline.identity.as_deref(), Some(file_name(path)), Some(path)];
        let indexed = keys.into_iter().filter_map(|key| self.index.get(key?)).flatten().copied();
        let mut candidates: Vec<_> = indexed.filter(is_possible).collect();
        let signs: [Sign<'_>; 3] = [&by_identity, &by_name, &by_git];
        let mut has_a_sign = false;
        for sign in signs {
            has_a_sign |= keep_best(&mut candidates, sign);
        }
        if !has_a_sign {
            candidates = self.gone.iter().filter(is_possible).collect();
        }
        has_a_sign |= keep_best(&mut candidates, &by_content);

        let Some(&first) = candidates.first().filter(|_| has_a_sign) else { return Ok(None) };
        if let Some(second) = candidates.iter().find(|file| file.source.text != first.source.text) {
            bail!(
                "{path} is new at its path, and may have moved from {} or from {}; take the old \
                 file with `git show`, and compare the two files",
                first.path,
                second.path
            );
        }
        Ok(Some(first))
    }

    /// Whether another new file has a claim to `file` that is as good as that of `path`.
    fn went_elsewhere(&self, file: &Gone, path: &str) -> bool {
        let ours = shared_ending(&file.path, path);
        let is_elsewhere = |other: &str| other != path && shared_ending(&file.path, other) >= ours;
        file.went_to.as_deref().is_some_and(is_elsewhere)
            || (ours == 0 && self.new_names.contains(file_name(&file.path)))
    }
}

/// Keeps the files in which `sign` is strongest, and says whether any shows it. If none does, all
/// are kept for a later sign to choose among.
fn keep_best(files: &mut Vec<&Gone>, sign: Sign<'_>) -> bool {
    let best = files.iter().map(|file| sign(file)).max().unwrap_or(0);
    files.retain(|file| sign(file) == best);
    best > 0
}
