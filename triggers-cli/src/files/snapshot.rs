//! The files of a folder, at any depth.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::Source;

/// Links that lead to each other's folders multiply at each level.
pub(super) const MAX_FOLDER_LINKS: usize = 200;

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
    let has_hidden_name =
        |path: &Path| is_hidden(&path.file_name().unwrap_or_default().to_string_lossy());
    let (mut files, mut folder_links) = (Vec::new(), 0);
    for entry in walk.filter_entry(|entry| !has_hidden_name(entry.path())) {
        let entry = match entry {
            // A link is followed before the filter sees it, and an editor's lock leads nowhere.
            Err(error) if error.depth() > 0 && error.path().is_some_and(has_hidden_name) => {
                continue;
            }
            entry => {
                entry.with_context(|| format!("cannot read the folder {}", folder.display()))?
            }
        };
        folder_links += usize::from(entry.path_is_symlink() && entry.file_type().is_dir());
        ensure!(folder_links <= MAX_FOLDER_LINKS, too_many_links(folder.display()));

        let name = entry.path().strip_prefix(folder)?;
        if entry.file_type().is_file() && has_extension(&name.to_string_lossy(), extensions) {
            let name = name.to_str().with_context(|| not_utf_8(entry.path().display()))?;
            files.push((name.replace(MAIN_SEPARATOR, "/"), entry.into_path()));
        }
    }
    Ok(files)
}

pub(super) fn too_many_links(folder: impl Display) -> String {
    format!("{folder} leads through more than {MAX_FOLDER_LINKS} links to folders; remove some")
}

/// Two such names could be taken for one.
pub(super) fn not_utf_8(file: impl Display) -> String {
    format!("the name of {file} is not UTF-8; rename it")
}

pub(super) fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| extensions.contains(&&*extension.to_ascii_lowercase()))
}

/// Hidden files are an editor's or a tool's.
pub(super) fn is_hidden(name: &str) -> bool {
    name.split('/').any(|part| part.starts_with('.'))
}
