//! The manifests that `--manifest` names.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use triggers_core::Manifest;

use super::Source;

/// Reads each. Two that differ may not be of one service.
pub fn manifests(paths: &[PathBuf]) -> Result<Vec<Manifest>> {
    let manifests =
        paths.iter().map(|path| Source::read(path)?.manifest()).collect::<Result<Vec<_>>>()?;
    let mut seen = HashMap::new();
    for (path, manifest) in paths.iter().zip(&manifests) {
        if let Some((other, _)) =
            seen.insert(&manifest.service, (path, manifest)).filter(|(_, other)| *other != manifest)
        {
            bail!(
                "{} and {} are different manifests of service {:?}; give one",
                other.display(),
                path.display(),
                manifest.service
            );
        }
    }
    Ok(manifests)
}
