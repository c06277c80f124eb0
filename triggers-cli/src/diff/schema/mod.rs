//! The changes between two sets of JSON Schemas.
//!
//! Each schema is first brought to a normal form, a union of [`variant`]s with one JSON type each,
//! so that equivalent spellings become equal. The two sides are then walked together, each pair of
//! variants once, which ends on recursive schemas and stays linear on shared ones. The normal form
//! may miss an equivalence, which shows as a breaking change; it must never invent one.

mod arena;
mod constraints;
mod defaults;
mod normalize;
mod number;
mod objects;
mod pairing;
mod tags;
mod types;
mod unevaluated;
mod union;
mod variant;
mod walk;

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::error::Error;
use std::ops::Range;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use referencing::{Registry, Retrieve, Uri};
use serde_json::{Value, json};

use self::arena::{Arena, UNFETCHED};
use self::variant::{Kind, NodeId};
use self::walk::Walk;
use super::change::{Change, key_warning};
use super::rules;
use super::sides::both;

/// Schemas by their path within a folder.
pub type Files<'a> = BTreeMap<&'a str, &'a Value>;

pub fn compare(old: &Files<'_>, new: &Files<'_>) -> Result<Vec<Change>, referencing::Error> {
    let (old_registry, new_registry) = both(old, new, registry);
    let (old_registry, new_registry) = (old_registry?, new_registry?);
    let (mut arena, mut changes) = (Arena::new(), Vec::new());
    let shared: Vec<_> = old.keys().copied().filter(|name| new.contains_key(name)).collect();
    let old_roots = roots(&mut arena, &old_registry, &shared)?;
    let old_nodes = arena.normalize_from(0);
    let new_roots = roots(&mut arena, &new_registry, &shared)?;
    let new_nodes = arena.normalize_from(old_nodes.end);

    let mut walk = Walk::new(&mut arena);
    for (place, old_root) in &old_roots {
        match new_roots.get(place) {
            Some(new_root) => walk.compare(place, *old_root, *new_root),
            None => changes.push(whole(rules::SCHEMA_REMOVED, place, "removed")),
        }
    }
    changes.extend(walk.finish());
    changes.append(&mut arena.problems);
    changes.extend(
        new_roots
            .keys()
            .filter(|place| !old_roots.contains_key(*place))
            .map(|place| whole(rules::SCHEMA_ADDED, place, "new")),
    );
    changes.extend(
        old.keys()
            .filter(|name| !new.contains_key(*name))
            .map(|name| whole(rules::SCHEMA_REMOVED, name, "removed")),
    );

    // A new file is compatible whatever it holds, and only its keys are looked at.
    let added: Vec<_> = new.keys().copied().filter(|name| !old.contains_key(name)).collect();
    changes.extend(added.iter().map(|name| whole(rules::SCHEMA_ADDED, name, "new")));
    roots(&mut arena, &new_registry, &added)?;
    let new_nodes = new_nodes.start..arena.normalize_from(new_nodes.end).end;
    changes.extend(key_warnings(&arena, old_nodes, new_nodes));

    let mut seen = HashSet::new();
    changes.retain(|change| {
        seen.insert((change.rule.code, change.place.clone(), change.message.clone()))
    });
    Ok(changes)
}

fn whole(rule: rules::Rule, name: &str, verb: &str) -> Change {
    let message = if name.is_empty() {
        format!("the schema is {verb}")
    } else {
        format!("the schema {name} is {verb}")
    };
    Change { rule, place: if name.is_empty() { "$" } else { name }.to_owned(), message, at: None }
}

/// Where comparing starts, by place: each file, and each definition of a file that holds only those.
fn roots<'a>(
    arena: &mut Arena<'a>,
    registry: &'a Registry<'a>,
    names: &[&str],
) -> Result<BTreeMap<String, NodeId>, referencing::Error> {
    let mut roots = BTreeMap::new();
    for name in names {
        let root =
            arena.resolved(registry.resolver(referencing::uri::from_str(&uri(name))?).lookup("")?);
        let separator = if name.is_empty() { "" } else { ":" };
        roots.insert(format!("{name}{separator}$"), root);
        let mut holders = vec![(format!("{name}{separator}"), root)];
        while let Some((prefix, holder)) = holders.pop() {
            let is_bare = arena.is_anything(&[holder])
                || arena.form_of(holder).variants[..] == [Kind::Object as usize];
            let definitions = ["$defs", "definitions"]
                .map(|keyword| arena.value(holder)[keyword].as_object().filter(|_| is_bare));
            for (key, definition) in definitions.into_iter().flatten().flatten() {
                let node = arena.child(holder, definition);
                roots.insert(format!("{prefix}{key}"), node);
                holders.push((format!("{prefix}{key}/"), node));
            }
        }
    }
    Ok(roots)
}

fn key_warnings(arena: &Arena<'_>, old: Range<NodeId>, new: Range<NodeId>) -> Vec<Change> {
    let keys = |nodes: Range<NodeId>| {
        nodes.filter_map(|node| arena.value(node)["properties"].as_object()).flatten()
    };
    let known = LazyCell::new(|| keys(old).map(|(key, _)| key).collect::<HashSet<_>>());
    let warnings = keys(new).filter_map(|(key, schema)| key_warning(key, key.clone(), schema));
    warnings.filter(|warning| !known.contains(&warning.place)).collect()
}

fn uri(name: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    format!("file:///compared/{}", utf8_percent_encode(name, ESCAPED))
}

fn registry<'a>(files: &Files<'a>) -> Result<Registry<'a>, referencing::Error> {
    Registry::new()
        .retriever(NeverFetch)
        .extend(files.iter().map(|(name, schema)| (uri(name), *schema)))?
        .prepare()
}

/// Stands a marker in for every document that is not among the files.
struct NeverFetch;

impl Retrieve for NeverFetch {
    fn retrieve(&self, _: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        Ok(json!({UNFETCHED: true}))
    }
}
