//! Reads cargo's records of what it has built.
//!
//! Nothing else says which features a running test has, or which of several builds of a dependency
//! it was linked with. A second run of cargo could choose others: features depend on the command
//! line, and on which members of the workspace are built together.

use std::collections::HashMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;

/// One thing that cargo has built or run.
#[derive(Clone)]
pub(super) struct Unit {
    /// The hash in the names of its files.
    hash: String,
    /// The folder of its records.
    records: PathBuf,
    /// The folder of what it made.
    pub(super) output: PathBuf,
    /// What it printed, if it is the run of a build script.
    script_output: PathBuf,
}

/// What cargo built a unit with.
pub(super) struct Record {
    /// Such as `test-integration-test-refused` or `test-lib-wallet`.
    pub(super) kind_and_name: String,
    pub(super) features: Vec<String>,
    pub(super) rustflags: Vec<String>,
    /// Each dependency's name in the code, and its fingerprint.
    pub(super) dependencies: Vec<(String, u64)>,
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

pub(super) fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Every unit under a profile's folder, such as `target/debug`, in either of cargo's layouts.
pub(super) fn units_in(profile: &Path) -> Vec<Unit> {
    let by_kind = entries(&profile.join(".fingerprint")).map(|records| Unit {
        hash: file_name(&records).rsplit('-').next().unwrap_or_default().to_owned(),
        output: profile.join("deps"),
        script_output: profile.join("build").join(file_name(&records)).join("output"),
        records,
    });
    let folders = entries(&profile.join("build")).flat_map(|package| entries(&package));
    let by_package = folders.filter(|unit| unit.join("fingerprint").is_dir()).map(|unit| Unit {
        hash: file_name(&unit).to_owned(),
        records: unit.join("fingerprint"),
        output: unit.join("out"),
        script_output: unit.join("run/stdout"),
    });
    by_kind.chain(by_package).collect()
}

/// The units by their fingerprints, each with its kind and name, such as `lib-serde`.
pub(super) fn by_fingerprint(units: &[Unit]) -> HashMap<u64, (&Unit, String)> {
    let mut found = HashMap::new();
    for unit in units {
        let Some(file) = unit.record_file().map(|json| json.with_extension("")) else { continue };
        let hex = fs::read_to_string(&file).unwrap_or_default();
        // cargo writes the bytes with the lowest first.
        if let Ok(fingerprint) = u64::from_str_radix(&hex, 16) {
            found.insert(fingerprint.swap_bytes(), (unit, file_name(&file).to_owned()));
        }
    }
    found
}

impl Unit {
    fn record_file(&self) -> Option<PathBuf> {
        entries(&self.records).find(|file| file.extension().is_some_and(|ending| ending == "json"))
    }

    /// Whether this unit built `program`. `cargo run` starts a copy that has no hash in its name.
    pub(super) fn made(&self, program: &Path) -> bool {
        let name = file_name(program).trim_end_matches(EXE_SUFFIX);
        if name.ends_with(&format!("-{}", self.hash)) {
            return true;
        }
        let original = format!("{}-{}{EXE_SUFFIX}", name.replace('-', "_"), self.hash);
        let stamp = |file: &Path| {
            let metadata = fs::metadata(file).ok()?;
            Some((metadata.len(), metadata.modified().ok()?))
        };
        let originals = [self.output.join(&original), program.with_file_name(&original)];
        originals.iter().any(|file| stamp(file).is_some_and(|it| Some(it) == stamp(program)))
    }

    pub(super) fn record(&self) -> io::Result<Record> {
        let file = self.record_file().ok_or(io::ErrorKind::NotFound)?;
        let json: Value = serde_json::from_slice(&fs::read(&file)?)?;
        let dependencies: Vec<(u64, String, bool, u64)> =
            serde_json::from_value(json["deps"].clone())?;
        Ok(Record {
            kind_and_name: file_name(&file.with_extension("")).to_owned(),
            features: serde_json::from_str(json["features"].as_str().unwrap_or_default())?,
            rustflags: serde_json::from_value(json["rustflags"].clone())?,
            dependencies: dependencies.into_iter().map(|(_, name, _, it)| (name, it)).collect(),
        })
    }

    /// The file of the library `name` that this unit built. One that is also a `cdylib` has no
    /// hash in its name.
    pub(super) fn library(&self, name: &str) -> Option<PathBuf> {
        let name = name.replace('-', "_");
        let files = [format!("{name}-{}", self.hash), name].into_iter().flat_map(|stem| {
            let shared = format!("{DLL_PREFIX}{stem}{DLL_SUFFIX}");
            [format!("lib{stem}.rmeta"), format!("lib{stem}.rlib"), shared]
        });
        files.map(|file| self.output.join(file)).find(|file| file.exists())
    }

    /// Each `cfg` that this run of a build script set.
    pub(super) fn script_cfgs(&self) -> io::Result<Vec<String>> {
        let printed = fs::read_to_string(&self.script_output)?;
        let cfgs = printed.lines().filter_map(|line| {
            line.strip_prefix("cargo::rustc-cfg=").or(line.strip_prefix("cargo:rustc-cfg="))
        });
        Ok(cfgs.map(str::to_owned).collect())
    }
}
