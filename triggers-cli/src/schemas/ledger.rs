//! `manifest.json`: the upstream commit and the hash of each file, for each version.
//!
//! The newest version is at the top level, so that with one version the file is exactly what the
//! contract's own tooling reads and writes.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::diff::verdict::version_number;
use crate::files::{Snapshot, Source};

pub const FILE: &str = "manifest.json";

#[derive(Deserialize, Serialize)]
pub struct Ledger {
    pub schema_version: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    earlier_versions: BTreeMap<String, Version>,
    #[serde(flatten)]
    newest: Version,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Version {
    pub schemas: BTreeMap<String, Entry>,
    #[serde(default)]
    pub source: Origin,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Entry {
    sha256: String,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// Where the files came from. A project that is its own source has only a `path`.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Origin {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Ledger {
    pub fn new(version: &str) -> Self {
        Self {
            schema_version: version.to_owned(),
            earlier_versions: BTreeMap::new(),
            newest: Version::default(),
        }
    }

    pub fn read(dir: &Path) -> Result<Option<Self>> {
        let path = dir.join(FILE);
        if !path.try_exists()? {
            return Ok(None);
        }
        let ledger: Self = Source::read(&path)?.parse("a schema manifest")?;
        for (name, version) in ledger.versions() {
            ensure!(
                version_number(name).is_some(),
                "{} names the version {name:?}; a version is `v` and a number",
                path.display()
            );
            let leaves = |source: &&String| {
                source.starts_with('/') || source.split(['/', '\\']).any(|part| part == "..")
            };
            ensure!(
                version.source.path.iter().find(leaves).is_none(),
                "{} gives {name} a `source.path` outside its repository; make it relative, with no `..`",
                path.display()
            );
        }
        Ok(Some(ledger))
    }

    pub fn versions(&self) -> impl Iterator<Item = (&str, &Version)> {
        self.earlier_versions
            .iter()
            .map(|(name, version)| (&**name, version))
            .chain([(&*self.schema_version, &self.newest)])
    }

    pub fn version(&self, name: &str) -> Option<&Version> {
        self.versions().find(|(known, _)| *known == name).map(|(_, version)| version)
    }

    pub fn newest(&self) -> &Version {
        &self.newest
    }

    /// The version of this name, which is added with no files if it is new.
    pub fn open(&mut self, name: &str) -> &mut Version {
        let fresh = Version { source: self.newest.source.clone(), ..Version::default() };
        if version_number(name) > version_number(&self.schema_version) {
            // Unknown keys at the top level belong to the file, and stay there.
            let unknown = std::mem::take(&mut self.newest.unknown);
            let earlier = std::mem::replace(&mut self.newest, Version { unknown, ..fresh.clone() });
            self.earlier_versions
                .insert(std::mem::replace(&mut self.schema_version, name.to_owned()), earlier);
        }
        if name == self.schema_version {
            &mut self.newest
        } else {
            self.earlier_versions.entry(name.to_owned()).or_insert(fresh)
        }
    }

    pub fn to_text(&self) -> String {
        let mut json = json!(self);
        json.sort_all_objects();
        format!("{json:#}\n")
    }
}

impl Version {
    pub fn record(&mut self, files: &Snapshot) {
        self.schemas.retain(|name, _| files.contains_key(name));
        for (name, file) in files {
            self.schemas.entry(name.clone()).or_default().sha256 = sha256(&file.text);
        }
    }
}

impl Entry {
    /// Line endings do not count, whichever the file had when another tool recorded it.
    pub fn matches(&self, file: &Source) -> bool {
        let is_hash_of = |text: &str| self.sha256.eq_ignore_ascii_case(&sha256(text));
        is_hash_of(&file.text) || is_hash_of(&file.text.replace('\n', "\r\n"))
    }
}

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}
