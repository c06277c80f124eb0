//! Compares two sets of files, each a manifest or a schema.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use triggers_core::Manifest;

use super::change::Change;
use super::flows::Services;
use super::rules::Rule;
use super::sides::both;
use super::verdict::Judged;
use super::{manifest, rules, schema};
use crate::files::{Document, Locations, Snapshot, ValueId, ensure_few_values, misspelled_keys};

/// Setting up references between files takes the square of their number.
const MAX_FILES: usize = 5000;

pub struct Comparison {
    pub changes: Vec<Judged>,
    pub services: Services,
}

type Documents<'a> = BTreeMap<&'a str, Document<'a>>;

/// A lone file has the name "" on both sides.
pub fn compare(old: &Snapshot, new: &Snapshot) -> Result<Comparison> {
    let first_file = new.values().chain(old.values()).next();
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
        .map_err(|error| anyhow!("a `$schema`, `$id` or `$ref` cannot be read: {error}"))?;
    changes.extend(manifest_changes(&old_manifests, &new_manifests, &mut services)?);

    let mut locations: Locations =
        changes.iter().filter_map(|change| Some((change.at?, None))).collect();
    if !locations.is_empty() {
        for documents in [&new_manifests, &new_schemas, &old_manifests, &old_schemas] {
            documents.values().for_each(|document| document.locate(&mut locations));
        }
    }
    // Freeing a large schema takes as long as reading it, so the two are freed side by side.
    both(old_schemas, new_schemas, drop);
    let judged = |Change { rule, place, message, at }| {
        let location = at.and_then(|at| locations[&at].clone());
        let location = location.or_else(|| Some(first_file?.locate(0..0)));
        Judged { rule, place, message, location }
    };
    Ok(Comparison { changes: changes.into_iter().map(judged).collect(), services })
}

type Manifests<'a> = BTreeMap<&'a str, Manifest>;

/// The name of the old file that each new one is compared with. A manifest is known by its service,
/// and its file's name decides only where that does not.
fn pair<'a>(old: &Manifests<'a>, new: &Manifests<'a>) -> BTreeMap<&'a str, &'a str> {
    // Each test gets whether the files have one name, and their services. The surest comes first,
    // and the last pairs manifests that do not name their service.
    type Test = fn(bool, &str, &str) -> bool;
    let tests: [Test; 4] = [
        |has_same_name, was, is| has_same_name && was == is,
        |_, was, is| was == is && !is.is_empty(),
        |has_same_name, _, _| has_same_name,
        |_, was, is| was == is,
    ];
    let (mut pairs, mut unpaired) = (BTreeMap::new(), Vec::from_iter(old));
    for fits in tests {
        for (&name, after) in new {
            let is_match = |(old_name, before): &(&&str, &Manifest)| {
                fits(**old_name == name, &before.service, &after.service)
            };
            if !pairs.contains_key(name)
                && let Some(position) = unpaired.iter().position(is_match)
            {
                pairs.insert(name, *unpaired.remove(position).0);
            }
        }
    }
    pairs
}

fn manifests<'a>(documents: &Documents<'a>) -> Result<Manifests<'a>> {
    documents.iter().map(|(name, document)| Ok((*name, document.source.manifest()?))).collect()
}

fn manifest_changes<'a>(
    old: &Documents<'a>,
    new: &Documents<'a>,
    services: &mut Services,
) -> Result<Vec<Change>> {
    let (mut unpaired, present) = (manifests(old)?, manifests(new)?);
    let pairs = pair(&unpaired, &present);
    let mut changes = Vec::new();
    for (name, mut after) in present {
        let document = &new[name];
        let Some((old_name, mut before)) = pairs.get(name).and_then(|it| unpaired.remove_entry(it))
        else {
            changes.push(in_file(name, whole(rules::SERVICE_ADDED, &after, document)));
            services.new.push(after);
            continue;
        };
        // A side that does not name its service is taken to be of the other side's.
        if before.service.is_empty() {
            before.service.clone_from(&after.service);
        } else if after.service.is_empty() {
            after.service.clone_from(&before.service);
        }
        changes.extend(new_misspellings(&old[old_name], document).map(|it| in_file(name, it)));
        for change in manifest::compare(&before, &after, |index| document.lookup(index)) {
            services.note(&before.service, &change);
            changes.push(in_file(name, change));
        }
        services.old.push(before);
        services.new.push(after);
    }
    for (name, before) in unpaired {
        let change = whole(rules::SERVICE_REMOVED, &before, &old[name]);
        services.note(&before.service, &change);
        changes.push(in_file(name, change));
        services.old.push(before);
    }
    Ok(changes)
}

/// We read `runtimeLookups` as `runtime_lookups`, but an engine would not.
fn new_misspellings(old: &Document<'_>, new: &Document<'_>) -> impl Iterator<Item = Change> {
    let known = misspelled_keys(&old.json);
    let keys = misspelled_keys(&new.json).into_iter();
    keys.filter(move |key| known.iter().all(|old| old.written != key.written)).map(|key| Change {
        rule: rules::DECLARATION_INVALID,
        place: format!("{}/key_misspelled", key.written),
        message: format!(
            "an engine would not read the key {:?}; write `{}`",
            key.written, key.expected
        ),
        at: Some(ValueId::of(key.value)),
    })
}

/// A manifest that only one side has.
fn whole(rule: Rule, manifest: &Manifest, document: &Document<'_>) -> Change {
    let verb = if rule == rules::SERVICE_ADDED { "new" } else { "removed" };
    let message = format!("the manifest of service {:?} is {verb}", manifest.service);
    Change { rule, place: manifest.service.clone(), message, at: Some(ValueId::of(&document.json)) }
}

fn in_file(name: &str, mut change: Change) -> Change {
    if !name.is_empty() {
        change.place = format!("{name}:{}", change.place);
    }
    change
}

/// The lookup manifests and the schemas. The record that `triggers schemas` keeps is neither.
fn parse(files: &Snapshot) -> Result<(Documents<'_>, Documents<'_>)> {
    ensure!(
        files.len() <= MAX_FILES,
        "a folder has {} JSON files, and the limit is {MAX_FILES}; compare its subfolders",
        files.len()
    );
    ensure_few_values(files.values())?;
    let (mut manifests, mut schemas) = (Documents::new(), Documents::new());
    for (name, source) in files {
        let document = Document::parse(source)?;
        let has = |key: &str| document.json.get(key).is_some();
        if document.is_manifest() {
            manifests.insert(name, document);
        } else if !(name.ends_with("manifest.json") && has("schema_version") && has("schemas")) {
            let file = &source.name;
            ensure!(
                document.json.is_object() || document.json.is_boolean(),
                "{file} is neither a JSON Schema nor a lookup manifest, each of which is an object"
            );
            ensure!(
                !["openapi", "swagger", "asyncapi"].into_iter().any(has),
                "{file} describes an API, and is not a JSON Schema; export its schemas, and \
                 compare those"
            );
            schemas.insert(name, document);
        }
    }
    Ok((manifests, schemas))
}

fn values<'a>(documents: &'a Documents<'_>) -> schema::Files<'a> {
    documents.iter().map(|(name, document)| (*name, &document.json)).collect()
}
