//! What is read from the files as plain JSON: places, and keywords that validators ignore.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde_json::Value;

use super::Files;
use super::arena::Arena;
use crate::diff::change::Change;
use crate::diff::rules;
use crate::files::ValueId;

/// Calls `visit` with the file's name and JSON pointer, for `value` and each value within it.
fn each_value(value: &Value, place: &mut String, visit: &mut impl FnMut(&str, &Value)) {
    visit(place, value);
    let length = place.len();
    let mut descend = |step: &str, child| {
        place.push('/');
        place.push_str(&step.replace('~', "~0").replace('/', "~1"));
        each_value(child, place, visit);
        place.truncate(length);
    };
    match value {
        Value::Object(members) => members.iter().for_each(|(key, child)| descend(key, child)),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| descend(&index.to_string(), item));
        }
        _ => {}
    }
}

/// Gives each change that has no place the JSON pointer of its value, such as `a.json#/items`.
pub fn name_places(changes: &mut [Change], sides: [&Files<'_>; 2]) {
    let unnamed = changes.iter().filter(|change| change.place.is_empty());
    let mut places: HashMap<_, _> = unnamed.map(|change| (change.at, String::new())).collect();
    if places.is_empty() {
        return;
    }
    for (name, file) in sides.into_iter().flatten() {
        each_value(file, &mut format!("{name}#"), &mut |place, value| {
            if let Some(found) = places.get_mut(&Some(ValueId::of(value))) {
                place.clone_into(found);
            }
        });
    }
    for change in changes.iter_mut().filter(|change| change.place.is_empty()) {
        change.place.clone_from(&places[&change.at]);
    }
}

/// Warns of each change in a keyword that the schema's draft does not have.
pub fn ignored_keywords(arena: &Arena<'_>, old: &Value, new: &Value, changes: &mut Vec<Change>) {
    if let (Value::Array(old), Value::Array(new)) = (old, new) {
        old.iter().zip(new).for_each(|(old, new)| ignored_keywords(arena, old, new, changes));
    }
    let (Value::Object(before), Value::Object(after)) = (old, new) else { return };
    let dialects = arena.dialect_of(old).zip(arena.dialect_of(new));
    let mut changed = BTreeSet::new();
    for (key, value) in after {
        before.get(key).inspect(|earlier| ignored_keywords(arena, earlier, value, changes));
    }
    if let Some((was, is)) = dialects {
        let keys = before.keys().chain(after.keys());
        let ignored = keys.filter(|key| is.ignores(key) && was.ignores(key));
        changed.extend(ignored.filter(|key| before.get(*key) != after.get(*key)));
    }
    if !changed.is_empty() {
        let message =
            format!("{:?} changed, which no validator reads here", Vec::from_iter(changed));
        let (rule, place) = (rules::IGNORED_KEYWORD_CHANGED, String::new());
        changes.push(Change { rule, place, message, at: Some(ValueId::of(new)) });
    }
}
