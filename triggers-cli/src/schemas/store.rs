//! The schema folder on disk, and updates to it.
//!
//! An update writes everything under `.triggers-staging`, and then renames each file into place,
//! the manifest last. If a step fails, the earlier ones are undone. Nothing is ever left for a
//! later command to apply: after a kill, `check` shows the files that differ, and `update` starts
//! afresh.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::ledger::{self, Ledger};
use crate::files::{self, Snapshot};

const STAGING: &str = ".triggers-staging";

pub struct Store {
    pub dir: PathBuf,
    /// Held from before the first read, so that two commands cannot interleave.
    _lock: Option<File>,
}

/// What one file is to hold.
pub struct Edit {
    /// Within the store's folder.
    pub path: PathBuf,
    /// `None` removes the file.
    pub bytes: Option<Vec<u8>>,
}

impl Store {
    pub fn open(dir: &Path) -> Result<Self> {
        let lock = || -> io::Result<_> {
            let folder = File::open(dir)?;
            folder.lock().map(|()| folder)
        };
        let lock = dir.is_dir().then(lock).transpose();
        let _lock = lock.with_context(|| format!("cannot open {}", dir.display()))?;
        Ok(Self { dir: dir.to_owned(), _lock })
    }

    /// Makes the folder if it is missing, since there must be one to lock.
    pub fn create(dir: &Path) -> Result<Self> {
        fs::create_dir_all(dir).with_context(|| format!("cannot make {}", dir.display()))?;
        Self::open(dir)
    }

    pub fn ledger(&self) -> Result<Ledger> {
        Ledger::read(&self.dir)?.with_context(|| {
            format!(
                "{} does not exist; make it with `triggers schemas update`, or name its folder \
                 with --dir",
                self.dir.join(ledger::FILE).display()
            )
        })
    }

    /// The files of a version, which may not be there.
    pub fn files(&self, version: &str) -> Result<Snapshot> {
        let folder = self.dir.join(version);
        if folder.try_exists()? { files::snapshot(&folder) } else { Ok(Snapshot::new()) }
    }

    /// The files of a version that an interrupted update had replaced.
    pub fn replaced_files(&self, version: &str) -> Snapshot {
        self.files(&format!("{STAGING}/old/{version}")).unwrap_or_default()
    }

    /// Makes all of the edits or, if one fails, none.
    pub fn apply(&self, mut edits: Vec<Edit>) -> Result<()> {
        for Edit { path, .. } in &edits {
            let within = path.ancestors().filter(|part| !part.as_os_str().is_empty());
            if let Some(link) = within.map(|part| self.dir.join(part)).find(|it| it.is_symlink()) {
                bail!(
                    "{} is a link, which an update would replace with a copy; give --dir the real \
                     folder, or remove the link",
                    link.display()
                );
            }
        }
        // New schemas and backups go first, so that a kill never finds a local edit without a copy.
        edits.sort_by_key(|Edit { path, .. }| {
            let is_manifest = path.parent() == Some(Path::new(""));
            (is_manifest, !is_manifest && self.dir.join(path).exists())
        });

        let staging = self.dir.join(STAGING);
        let mut done = 0;
        let applied = self.stage(&edits, &staging).and_then(|()| {
            edits.iter().try_for_each(|edit| {
                self.move_in(&staging.join("new"), &edit.path).map(|()| done += 1)
            })
        });
        if applied.is_err() {
            for edit in edits[..done].iter().rev() {
                self.move_in(&staging.join("old"), &edit.path).with_context(|| {
                    format!(
                        "cannot undo a failed update; the old files are in {}",
                        staging.display()
                    )
                })?;
            }
        }
        // What is left there has no effect, and the next update removes it.
        let _ = fs::remove_dir_all(&staging);
        applied.with_context(|| format!("cannot update {}, so it is unchanged", self.dir.display()))
    }

    fn stage(&self, edits: &[Edit], staging: &Path) -> io::Result<()> {
        if staging.exists() {
            fs::remove_dir_all(staging)?;
        }
        for Edit { path, bytes } in edits {
            if let Some(bytes) = bytes {
                create(&staging.join("new").join(path), bytes)?;
            }
            if self.dir.join(path).is_file() {
                create(&staging.join("old").join(path), &fs::read(self.dir.join(path))?)?;
            }
        }
        Ok(())
    }

    /// Gives `path` the file that the folder `from` has for it, or removes it if that has none.
    fn move_in(&self, from: &Path, path: &Path) -> io::Result<()> {
        let (source, target) = (from.join(path), self.dir.join(path));
        if !source.exists() {
            return fs::remove_file(target);
        }
        fs::create_dir_all(target.parent().unwrap_or(&self.dir))?;
        fs::rename(source, target)
    }
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}
