//! Compares two sets of files, each a manifest or a schema.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::Value;

use super::change::Change;
use super::flows::Services;
use super::sides::both;
use super::verdict::Judged;
use super::{manifest, rules, schema};
use crate::files::{Document, Locations, Snapshot};

/// Setting up references between files takes the square of their number.
const MAX_FILES: usize = 5000;

pub struct Comparison {
    pub changes: Vec<Judged>,
    pub services: Services,
}

type Documents<'a> = BTreeMap<&'a str, Document<'a>>;

/// A lone file has the name "" on both sides.
pub fn compare(old: &Snapshot, new: &Snapshot) -> Result<Comparison> {
    let (old, new) = both(old, new, parse);
    let ((old_manifests, old_schemas), (new_manifests, new_schemas)) = (old?, new?);
    for (manifests, schemas) in [(&old_manifests, &new_schemas), (&new_manifests, &old_schemas)] {
        if let Some((manifest, schema)) =
            manifests.iter().find_map(|(name, manifest)| Some((manifest, schemas.get(name)?)))
        {
            bail!(
                "{} is a lookup manifest and {} is not; compare two manifests or two schemas",
                manifest.source.name,
                schema.source.name
            );
        }
    }

    let mut services = Services::default();
    let mut changes = schema::compare(&values(&old_schemas), &values(&new_schemas))
        .map_err(|error| anyhow!("a `$id` or `$ref` is malformed: {error}"))?;
    changes.extend(manifest_changes(&old_manifests, &new_manifests, &mut services)?);

    let mut locations: Locations =
        changes.iter().filter_map(|change| Some((change.at?, None))).collect();
    if !locations.is_empty() {
        new_manifests
            .values()
            .chain(new_schemas.values())
            .for_each(|document| document.locate(&mut locations));
    }
    both(old_schemas, new_schemas, drop);
    let judged = |Change { rule, place, message, at }| Judged {
        rule,
        place,
        message,
        location: at.and_then(|at| locations[&at].clone()),
    };
    Ok(Comparison { changes: changes.into_iter().map(judged).collect(), services })
}

/// A manifest is compared with the one of its name or, if its file was renamed, of its service.
fn manifest_changes(
    old: &Documents<'_>,
    new: &Documents<'_>,
    services: &mut Services,
) -> Result<Vec<Change>> {
    let mut unpaired = old
        .iter()
        .map(|(name, document)| Ok((*name, document.source.manifest()?)))
        .collect::<Result<BTreeMap<_, _>>>()?;
    let mut changes = Vec::new();
    let mut add = |name: &str, service: &str, found: Vec<Change>, services: &mut Services| {
        for change in found {
            services.note(service, change.rule, &change.place, &change.message);
            changes.push(if name.is_empty() {
                change
            } else {
                Change { place: format!("{name}:{}", change.place), ..change }
            });
        }
    };
    let whole = |rule, service: &str, verb| {
        vec![Change {
            rule,
            place: service.to_owned(),
            message: format!("the manifest of service {service:?} is {verb}"),
            at: None,
        }]
    };
    for (name, document) in new {
        let mut after = document.source.manifest()?;
        let renamed = || {
            unpaired
                .iter()
                .find(|(name, before)| before.service == after.service && !new.contains_key(*name))
                .map(|(name, _)| *name)
        };
        let old_name = Some(*name).filter(|name| old.contains_key(name)).or_else(renamed);
        match old_name.and_then(|name| unpaired.remove(name)) {
            Some(mut before) => {
                // A side that does not name its service is taken to be of the other side's.
                if before.service.is_empty() {
                    before.service.clone_from(&after.service);
                } else if after.service.is_empty() {
                    after.service.clone_from(&before.service);
                }
                add(
                    name,
                    &before.service,
                    manifest::compare(&before, &after, |index| document.lookup(index)),
                    services,
                );
                services.old.push(before);
            }
            None => add(
                name,
                &after.service,
                whole(rules::SERVICE_ADDED, &after.service, "new"),
                services,
            ),
        }
        services.new.push(after);
    }
    for (name, before) in unpaired {
        add(
            name,
            &before.service,
            whole(rules::SERVICE_REMOVED, &before.service, "removed"),
            services,
        );
        services.old.push(before);
    }
    Ok(changes)
}

/// The lookup manifests and the schemas. The record that `triggers schemas` keeps is neither.
fn parse(files: &Snapshot) -> Result<(Documents<'_>, Documents<'_>)> {
    ensure!(
        files.len() <= MAX_FILES,
        "a folder has {} JSON files, and the limit is {MAX_FILES}; compare its subfolders",
        files.len()
    );
    let (mut manifests, mut schemas) = (Documents::new(), Documents::new());
    for (name, source) in files {
        let document = Document::parse(source)?;
        match &document.json {
            _ if document.is_manifest() => manifests.insert(name, document),
            Value::Object(top)
                if name.ends_with("manifest.json") && top.contains_key("schema_version") =>
            {
                None
            }
            Value::Object(_) | Value::Bool(_) => schemas.insert(name, document),
            _ => bail!(
                "{} is neither a JSON Schema nor a lookup manifest, each of which is an object",
                source.name
            ),
        };
    }
    Ok((manifests, schemas))
}

fn values<'a>(documents: &'a Documents<'_>) -> schema::Files<'a> {
    documents.iter().map(|(name, document)| (*name, &document.json)).collect()
}
