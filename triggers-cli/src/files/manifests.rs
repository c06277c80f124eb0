//! The manifests that `--manifest` names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use triggers_core::Manifest;
use triggers_core::manifest::Violation;

use super::Source;

/// Reads each `FILE` or `SERVICE=FILE`. `unnamed` names a manifest that has no `service` key and is
/// given as a plain file. It fails if one service has two different manifests.
pub fn manifests(arguments: &[PathBuf], unnamed: Option<&str>) -> Result<Vec<Manifest>> {
    let manifests: Vec<_> =
        arguments.iter().map(|argument| named(argument, unnamed)).collect::<Result<_>>()?;
    let mut seen = HashMap::new();
    for (path, manifest) in arguments.iter().zip(&manifests) {
        if let Some((other_path, other)) = seen.insert(&manifest.service, (path, manifest)) {
            ensure!(
                other == manifest,
                "{} and {} are different manifests of service {:?}; give one",
                other_path.display(),
                path.display(),
                manifest.service
            );
        }
    }
    Ok(manifests)
}

fn named(argument: &Path, unnamed: Option<&str>) -> Result<Manifest> {
    let (given, path) = match argument.to_str().and_then(|text| text.split_once('=')) {
        Some((service, path)) if !argument.exists() => (Some(service), Path::new(path)),
        _ => (None, argument),
    };
    let (mut manifest, file) = (Source::read(path)?.manifest()?, path.display());
    match (&*manifest.service, given) {
        ("", _) => match given.or(unnamed) {
            Some(service) => manifest.service = service.to_owned(),
            None => bail!("{file} does not name its service; write --manifest SERVICE={file}"),
        },
        (own, Some(given)) => ensure!(
            own == given,
            "{file} is the manifest of service {own:?}, and not of {given:?}; correct the name"
        ),
        (_, None) => {}
    }
    Ok(manifest)
}

/// What the contract forbids in a manifest. It does not ask for a `service` key.
pub fn violations(manifest: &Manifest) -> Vec<Violation> {
    if !manifest.service.is_empty() {
        return manifest.violations();
    }
    let mut named = manifest.clone();
    named.service = "unnamed".to_owned();
    named.violations()
}
