//! What is read from the files as plain JSON: drafts, places, and keywords that validators ignore.

use std::collections::BTreeSet;
use std::ptr;

use foldhash::HashMap;
use referencing::Draft;
use serde_json::Value;

use super::Files;
use super::arena::Arena;
use super::keywords::Dialect;
use crate::diff::change::Change;
use crate::diff::rules;

#[derive(Default)]
pub struct Survey<'a> {
    /// For each object. An embedded resource may name another draft than the file around it.
    pub dialects: HashMap<*const Value, Dialect>,
    /// How many times each dynamic anchor is declared, on the two sides together.
    pub anchors: HashMap<&'a str, usize>,
    pub are_identical: bool,
}

impl<'a> Survey<'a> {
    pub fn of(old: &Files<'a>, new: &Files<'a>) -> Self {
        let mut survey = Self::default();
        old.values().chain(new.values()).for_each(|file| survey.visit(file, Dialect(None)));
        survey.are_identical = !survey.anchors.is_empty() && old == new;
        survey
    }

    fn visit(&mut self, value: &'a Value, mut dialect: Dialect) {
        if value.is_object() {
            if value["$schema"].is_string() {
                let draft = Draft::default().detect(value);
                dialect = Dialect((draft <= Draft::Draft202012).then_some(draft));
            }
            self.dialects.insert(value, dialect);
            let recursive = (value["$recursiveAnchor"] == true).then_some("");
            if let Some(anchor) = value["$dynamicAnchor"].as_str().or(recursive) {
                *self.anchors.entry(anchor).or_default() += 1;
            }
        }
        let members = value.as_object().into_iter().flat_map(|members| members.values());
        for child in members.chain(value.as_array().into_iter().flatten()) {
            self.visit(child, dialect);
        }
    }
}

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
            if let Some(found) = places.get_mut(&Some(ptr::from_ref(value))) {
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
        changes.push(Change { rule, place, message, at: Some(new) });
    }
}
