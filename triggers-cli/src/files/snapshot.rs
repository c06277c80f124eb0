//! The files of a folder, at any depth.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::Source;

/// A folder's JSON files, by their path within it, with `/` between its parts.
pub type Snapshot = BTreeMap<String, Source>;

pub fn snapshot(folder: &Path) -> Result<Snapshot> {
    list(folder, &["json"])?
        .into_iter()
        .map(|(name, path)| Ok((name, Source::read(&path)?)))
        .collect()
}

/// The name within `folder`, and the path, of each file with one of these extensions.
pub fn list(folder: &Path, extensions: &[&str]) -> Result<Vec<(String, PathBuf)>> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy())) {
        let entry =
            entry.with_context(|| format!("cannot read the folder {}", folder.display()))?;
        let name = entry
            .path()
            .strip_prefix(folder)?
            .iter()
            .map(|part| part.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/");
        if entry.file_type().is_file() && has_extension(&name, extensions) {
            files.push((name, entry.into_path()));
        }
    }
    Ok(files)
}

pub(super) fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| extensions.contains(&&*extension.to_ascii_lowercase()))
}

/// Hidden files are an editor's or a tool's.
pub(super) fn is_hidden(name: &str) -> bool {
    name.split('/').any(|part| part.starts_with('.'))
}
