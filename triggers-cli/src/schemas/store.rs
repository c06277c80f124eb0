//! The schema folder on disk, and updates to it that are whole or not at all.
//!
//! An update is written under `.staging`, and takes effect when that is renamed to `.ready`. Moving
//! it into place can be repeated, so whichever command next opens the folder finishes the job.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::ledger::{self, Ledger};
use crate::diff::verdict::version_number;
use crate::files::{self, Snapshot};

const STAGING: &str = ".staging";
const READY: &str = ".ready";

pub struct Store {
    pub dir: PathBuf,
    /// Keeps out other commands, once there is a folder to lock.
    lock: Option<File>,
}

impl Store {
    pub fn open(dir: &Path) -> Result<Self> {
        let mut store = Self { dir: dir.to_owned(), lock: None };
        if dir.is_dir() {
            store
                .lock()
                .and_then(|()| store.finish())
                .with_context(|| format!("cannot open {}", dir.display()))?;
        }
        Ok(store)
    }

    fn lock(&mut self) -> io::Result<()> {
        if self.lock.is_none() {
            self.lock.insert(File::open(&self.dir)?).lock()?;
        }
        Ok(())
    }

    pub fn ledger(&self) -> Result<Ledger> {
        Ledger::read(&self.dir)?.with_context(|| format!("{} does not exist; make it with `triggers schemas update`, or name its folder with --dir", self.dir.join(ledger::FILE).display()))
    }

    /// The files of a version, which may not be there.
    pub fn files(&self, version: &str) -> Result<Snapshot> {
        let folder = self.dir.join(version);
        if folder.try_exists()? { files::snapshot(&folder) } else { Ok(Snapshot::new()) }
    }

    /// Writes the ledger and, if they are given, a version's new schemas.
    pub fn write(
        &mut self,
        ledger: &Ledger,
        version: &str,
        schemas: Option<&Snapshot>,
    ) -> Result<()> {
        let replaced = self.files(version)?;
        let (staging, folder) = (self.dir.join(STAGING), self.dir.join(version));
        let ledger_file = self.dir.join(ledger::FILE);
        let contents =
            WalkDir::new(&folder).into_iter().filter(|_| schemas.is_some() && folder.exists());
        let contents = contents.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
        if let Some(link) = contents.iter().chain([&ledger_file]).find(|path| path.is_symlink()) {
            bail!(
                "{} is a link, which an update would replace with a copy; give --dir the real folder, or remove the link",
                link.display()
            );
        }
        let mut write = || -> Result<()> {
            fs::create_dir_all(&self.dir)?;
            self.lock()?;
            remove(&staging)?;
            create(&staging.join(ledger::FILE), ledger.to_text().as_bytes())?;
            for (name, schema) in schemas.into_iter().flatten() {
                create(&staging.join(version).join(name), schema.text.as_bytes())?;
            }
            // Whatever else the folder holds, such as a README, goes with it.
            for path in &contents {
                let name = path.strip_prefix(&folder)?;
                let target = staging.join(version).join(name);
                if path.is_dir() {
                    fs::create_dir_all(target)?;
                } else if !replaced.contains_key(&*name.to_string_lossy()) {
                    fs::copy(path, target)?;
                }
            }
            fs::rename(&staging, self.dir.join(READY))?;
            Ok(self.finish()?)
        };
        let written = write().with_context(|| format!("cannot update {}", folder.display()));
        written.and(remove(&staging).map_err(Into::into))
    }

    fn finish(&self) -> io::Result<()> {
        let ready = self.dir.join(READY);
        if !ready.exists() {
            return Ok(());
        }
        for entry in fs::read_dir(&ready)?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_name().to_str().and_then(version_number).is_some() {
                let folder = self.dir.join(entry.file_name());
                if folder.exists() {
                    fs::rename(&folder, ready.join("replaced"))?;
                }
                fs::rename(entry.path(), folder)?;
            }
        }
        if ready.join(ledger::FILE).exists() {
            fs::rename(ready.join(ledger::FILE), self.dir.join(ledger::FILE))?;
        }
        remove(&ready)
    }
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

fn remove(folder: &Path) -> io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}
