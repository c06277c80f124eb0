//! The upstream commit and the hash of each file, for each version.
//!
//! The contract's own tool, `sync_schemas.py --check`, fails if `manifest.json` has anything that
//! it would not write: it knows one version, at `schemas/<version>`, and only the `*.schema.json`
//! files at the top of that. The rest goes into a second file of the same shape.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::diff::verdict::version_number;
use crate::files::{Snapshot, Source};

pub const FILE: &str = "manifest.json";
const EXTRA_FILE: &str = "extra.manifest.json";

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
        let ledger = Self::read_file(&dir.join(FILE))?;
        let Some(extra) = Self::read_file(&dir.join(EXTRA_FILE))? else { return Ok(ledger) };
        let mut ledger = ledger.unwrap_or_else(|| Self::new(&extra.schema_version));
        // The contract's tool may have rewritten the first file since, for any version.
        for (name, version) in &extra.earlier_versions {
            if *name != ledger.schema_version {
                ledger.earlier_versions.insert(name.clone(), version.clone());
            }
        }
        if let Some(same) = extra.version(&ledger.schema_version) {
            let others = same.schemas.iter().filter(|(name, _)| !is_known_to_the_tool(name));
            ledger.newest.schemas.extend(others.map(|(name, it)| (name.clone(), it.clone())));
            if same.source.commit == ledger.newest.source.commit {
                ledger.newest.source.path.clone_from(&same.source.path);
            }
        }
        Ok(Some(ledger))
    }

    fn read_file(path: &Path) -> Result<Option<Self>> {
        if !path.try_exists()? {
            return Ok(None);
        }
        let (ledger, file) =
            (Source::read(path)?.parse::<Self>("a schema manifest")?, path.display());
        for (name, version) in ledger.versions() {
            ensure!(
                version_number(name).is_some(),
                "{file} names the version {name:?}; a version is `v` and a number",
            );
            let source = version.source.path.as_deref().unwrap_or_default();
            ensure!(
                !source.starts_with('/') && source.split(['/', '\\']).all(|part| part != ".."),
                "{file} gives {name} a `source.path` outside its repository; make it relative, \
                 with no `..`",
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

    /// Each file's name and text, in the order to write them. The second file is often not needed.
    pub fn into_files(mut self) -> [(&'static str, Option<String>); 2] {
        let mut extra = Self::new(&self.schema_version);
        extra.earlier_versions = std::mem::take(&mut self.earlier_versions);
        let schemas = std::mem::take(&mut self.newest.schemas).into_iter();
        (self.newest.schemas, extra.newest.schemas) =
            schemas.partition(|(name, _)| is_known_to_the_tool(name));

        // Our v2 may be taken from upstream's v1.
        let source = &mut self.newest.source;
        extra.newest.source = source.clone();
        let folder = source.path.as_deref().and_then(|path| path.strip_prefix("schemas/"));
        if folder.and_then(version_number).is_some() {
            source.path = Some(format!("schemas/{}", self.schema_version));
        }
        let is_needed = !extra.earlier_versions.is_empty()
            || !extra.newest.schemas.is_empty()
            || extra.newest.source.path != source.path;
        [(EXTRA_FILE, is_needed.then(|| extra.to_text())), (FILE, Some(self.to_text()))]
    }

    fn to_text(&self) -> String {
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

fn is_known_to_the_tool(name: &str) -> bool {
    name.ends_with(".schema.json") && !name.contains('/')
}

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}
