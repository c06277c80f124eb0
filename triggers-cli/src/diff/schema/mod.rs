//! The changes between two sets of JSON Schemas.
//!
//! Each schema is first brought to a normal form, a union of [`variant`]s with one JSON type each,
//! so that equivalent spellings become equal. The two sides are then walked together, each pair of
//! variants once, which ends on recursive schemas and stays linear on shared ones. The normal form
//! may miss an equivalence, which shows as a breaking change; it must never invent one.

mod annotations;
mod arena;
mod constraints;
mod cover;
mod documents;
mod keywords;
mod list;
mod normalize;
mod number;
mod objects;
mod pairing;
mod roots;
mod survey;
mod tags;
mod types;
mod unevaluated;
mod union;
mod variant;
mod walk;

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use serde_json::Value;

use self::arena::Arena;
use self::roots::{Reach, Side, registry};
use self::survey::Survey;
use self::variant::NodeId;
use self::walk::Walk;
use super::change::{Change, key_warning};
use super::rules::{self, Rule};
use super::sides::both;
use crate::files::ValueId;

/// Schemas by their path within a folder.
pub type Files<'a> = BTreeMap<&'a str, &'a Value>;

pub fn compare(old: &Files<'_>, new: &Files<'_>) -> Result<Vec<Change>, referencing::Error> {
    let (old_registry, new_registry) = both(old, new, registry);
    let (old_registry, new_registry) = (old_registry?, new_registry?);
    let (shared, added): (Vec<&str>, Vec<&str>) =
        new.keys().partition(|name| old.contains_key(*name));
    let mut arena = Arena::new(Survey::of(old, new));
    let before = Side::read(&mut arena, &old_registry, &shared)?;
    let after = Side::read(&mut arena, &new_registry, &shared)?;

    let mut changes = compare_roots(&mut arena, &before, &after);
    changes.append(&mut arena.problems);
    for (name, file) in old {
        match new.get(name) {
            Some(newer) => documents::ignored_keywords(&arena, file, newer, &mut changes),
            None => changes.push(whole(rules::SCHEMA_REMOVED, name, file)),
        }
    }

    // A new file is compatible whatever it holds, and only its keys are looked at.
    changes.extend(added.iter().map(|name| whole(rules::SCHEMA_ADDED, name, new[name])));
    let new_nodes = after.nodes.start..Side::read(&mut arena, &new_registry, &added)?.nodes.end;
    changes.extend(key_warnings(&arena, before.nodes, new_nodes));

    documents::name_places(&mut changes, [old, new]);
    let mut seen = HashSet::new();
    changes.retain(|change| {
        seen.insert((change.rule.code, change.place.clone(), change.message.clone()))
    });
    Ok(changes)
}

fn compare_roots(arena: &mut Arena<'_>, before: &Side, after: &Side) -> Vec<Change> {
    let mut changes = Vec::new();
    for (rule, side, other) in
        [(rules::SCHEMA_REMOVED, before, after), (rules::SCHEMA_ADDED, after, before)]
    {
        for (place, root) in &side.roots {
            if root.reach != Reach::Referenced && !other.roots.contains_key(place) {
                changes.push(whole(rule, place, arena.value(root.node)));
            }
        }
    }

    // A change is reported at the first place that reaches it, so entry points go first.
    let mut walk = Walk::new(arena);
    for reach in [Reach::Entry, Reach::Unreferenced] {
        for (place, old) in &before.roots {
            if let Some(new) = after.roots.get(place)
                && old.reach.min(new.reach) == reach
            {
                walk.start_at(place, old.node, new.node);
            }
        }
        changes.append(&mut walk.run());
    }
    changes
}

/// A file or a definition that only one side has.
fn whole(rule: Rule, name: &str, value: &Value) -> Change {
    let verb = if rule == rules::SCHEMA_ADDED { "new" } else { "removed" };
    let (place, message) = match name {
        "" => ("$", format!("the schema is {verb}")),
        _ => (name, format!("the schema {name} is {verb}")),
    };
    Change { rule, place: place.to_owned(), message, at: Some(ValueId::of(value)) }
}

fn key_warnings(arena: &Arena<'_>, old: Range<NodeId>, new: Range<NodeId>) -> Vec<Change> {
    let keys = |nodes: Range<NodeId>| {
        nodes.filter_map(|node| arena.value(node)["properties"].as_object()).flatten()
    };
    let known = LazyCell::new(|| keys(old).map(|(key, _)| key).collect::<HashSet<_>>());
    let warnings = keys(new).filter_map(|(key, schema)| key_warning(key, key.clone(), schema));
    warnings.filter(|warning| !known.contains(&warning.place)).collect()
}
