//! The changes between two lookup manifests.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Map, Value};
use triggers_core::Manifest;
use triggers_core::manifest::{Declaration, Field};

use super::change::{Change, key_warning, rename_hint};
use super::details::{self, DetailChange};
use super::rules::{self, Rule};
use crate::files::{Places, ValueId};
use crate::half::Half;

/// `written` gives the JSON of the new manifest's lookup with that index, or else of the whole.
pub fn compare<'a>(
    old: &Manifest,
    new: &Manifest,
    written: impl Fn(usize) -> &'a Value,
) -> Vec<Change> {
    let whole = written(usize::MAX);
    let mut changes = Changes { old, new, list: Vec::new(), at: whole, places: Places::of(whole) };
    let (was, is) = (&old.service, &new.service);
    if was != is {
        let message = format!("service {was:?} is renamed to {is:?}, which changes every subject");
        changes.add(rules::SERVICE_REMOVED, was, message);
    }
    let [had, has] = [old, new].map(|side| side.supports_nodes.iter().any(|it| it == "lookup"));
    let has_lost_lookups = had && !has;
    if has_lost_lookups {
        let message = "`supports_nodes` no longer has `lookup`, so no flow may call one".to_owned();
        changes.add(rules::DECLARATION_INVALID, "supports_nodes", message);
    }
    let have_nodes_changed = old.supports_nodes != new.supports_nodes && !has_lost_lookups;
    let nodes = have_nodes_changed.then_some("supports_nodes");
    for key in nodes.into_iter().chain(changed_keys(&old.extra, &new.extra)) {
        changes.add(rules::OUTSIDE_LOOKUPS, key, format!("the manifest's {key:?} has changed"));
    }

    let [before, after] = [old, new].map(|side| by_name(&side.runtime_lookups, |it| &it.name));
    for Declaration { name, .. } in &old.runtime_lookups {
        if !after.contains_key(&**name) {
            changes.add(rules::LOOKUP_REMOVED, name, format!("lookup {name:?} is removed"));
        }
    }
    for (index, lookup @ Declaration { name, .. }) in new.runtime_lookups.iter().enumerate() {
        changes.at = written(index);
        let previous = before.get(&**name).copied();
        match previous {
            Some(previous) => changes.lookup(previous, lookup),
            None => changes.add(rules::LOOKUP_ADDED, name, format!("lookup {name:?} is added")),
        }
        let known: HashSet<_> = previous.into_iter().flat_map(field_names).collect();
        for key in field_names(lookup).filter(|key| !known.contains(key)) {
            let in_list = |list| changes.places.field(&format!("{name}.{list}.{key}"));
            let at = in_list("params").or_else(|| in_list("result_fields")).unwrap_or(changes.at);
            changes.list.extend(key_warning(key, format!("{name}.{key}"), at));
        }
    }

    let known: HashSet<_> = old.violations().into_iter().map(|it| it.message).collect();
    for violation in new.violations() {
        if !known.contains(&violation.message) {
            changes.at = changes.places.lookup_or_field(&violation.place).unwrap_or(whole);
            let place = format!("{}/{}", violation.place, violation.code);
            changes.add(rules::DECLARATION_INVALID, &place, violation.message);
        }
    }
    changes.at = whole;
    if changes.list.is_empty() && registered(old) != registered(new) {
        let message = "only the order or the descriptions have changed".to_owned();
        changes.add(rules::REORDERED, &new.service, message);
    }
    changes.list
}

/// What a service registers. The details of its fields are no part of that.
pub fn registered(manifest: &Manifest) -> Manifest {
    let mut manifest = manifest.clone();
    manifest.field_details.clear();
    manifest
}

struct Changes<'a> {
    old: &'a Manifest,
    new: &'a Manifest,
    list: Vec<Change>,
    /// Where a change points if its place is not a field that the new manifest has.
    at: &'a Value,
    places: Places<'a>,
}

impl Changes<'_> {
    fn add(&mut self, rule: Rule, place: &str, message: String) {
        self.add_at(self.places.field(place), rule, place, message);
    }

    fn add_at(&mut self, field: Option<&Value>, rule: Rule, place: &str, message: String) {
        let at = field.unwrap_or(self.at);
        self.list.push(Change {
            rule,
            place: place.to_owned(),
            message,
            at: Some(ValueId::of(at)),
        });
    }

    fn lookup(&mut self, old: &Declaration, new: &Declaration) {
        self.fields(&new.name, Half::Params, &old.params, &new.params);
        self.fields(&new.name, Half::Result, &old.result_fields, &new.result_fields);
        self.extras(&new.name, &old.extra, &new.extra);
    }

    fn fields(&mut self, lookup: &str, half: Half, old: &[Field], new: &[Field]) {
        let (list, noun) = match half {
            Half::Params => ("params", "param"),
            Half::Result => ("result_fields", "result field"),
        };
        let place = |field: &Field| format!("{lookup}.{list}.{}", field.name);
        let message = |field: &Field, change: &str| {
            format!("{noun} {:?} of lookup {lookup:?} {change}", field.name)
        };
        let report = |changes: &mut Self, rule, field: &Field, change: &str| {
            changes.add(rule, &place(field), message(field, change));
        };
        let [before, after] = [old, new].map(|fields| by_name(fields, |field| &field.name));
        let (kept, added): (Vec<_>, Vec<_>) =
            new.iter().partition(|field| before.contains_key(&*field.name));
        let (kept_in_old_order, removed): (Vec<_>, Vec<_>) =
            old.iter().partition(|field| after.contains_key(&*field.name));

        for field in removed {
            let rule = match half {
                Half::Params => rules::PARAM_REMOVED,
                Half::Result if field.required => rules::REQUIRED_RESULT_REMOVED,
                Half::Result => rules::OPTIONAL_RESULT_REMOVED,
            };
            let likes =
                added.iter().filter(|it| it.ty == field.ty && it.required == field.required);
            let hint = rename_hint(likes.map(|like| &*like.name));
            report(self, rule, field, &format!("is removed{hint}"));
        }
        for field in added {
            let rule = if half == Half::Params { rules::PARAM_ADDED } else { rules::RESULT_ADDED };
            report(self, rule, field, "is added");
        }
        for field in &kept {
            let previous = before[&*field.name];
            if previous.ty != field.ty {
                let change = format!("was {} and is now {}", previous.ty, field.ty);
                report(self, rules::DECLARED_TYPE_CHANGED, field, &change);
            } else if let Some(was) = half.details(self.old, lookup, &field.name) {
                let (place, is) = (place(field), half.details(self.new, lookup, &field.name));
                for DetailChange { rule, detail, text } in details::compare(half, was, is) {
                    let at = self.places.field(&place);
                    self.add_at(at, rule, &format!("{place}{detail}"), message(field, &text));
                }
            }
            let rule = match (half, field.required) {
                _ if previous.required == field.required => None,
                (Half::Result, false) => Some(rules::RESULT_NOW_OPTIONAL),
                (Half::Result, true) => Some(rules::RESULT_NOW_REQUIRED),
                (Half::Params, true) => Some(rules::PARAM_ADDED),
                // An optional param is reported as a violation of the contract.
                (Half::Params, false) => None,
            };
            if let Some(rule) = rule {
                let change = if field.required { "is now required" } else { "is now optional" };
                report(self, rule, field, change);
            }
            self.extras(&place(field), &previous.extra, &field.extra);
        }
        if kept.iter().zip(kept_in_old_order).any(|(new, old)| new.name != old.name) {
            let message = format!("the {noun}s of lookup {lookup:?} are in a new order");
            self.add(rules::REORDERED, &format!("{lookup}.{list}"), message);
        }
    }

    fn extras(&mut self, place: &str, old: &Map<String, Value>, new: &Map<String, Value>) {
        for key in changed_keys(old, new)
            .filter(|key| !["title", "description"].contains(&&*key.to_ascii_lowercase()))
        {
            let message = format!(
                "the key {key:?} of {place} has changed, and the contract does not say what it \
                 means"
            );
            let field = self.places.field(place);
            self.add_at(field, rules::CHANGE_UNJUDGED, &format!("{place}/{key}"), message);
        }
    }
}

fn field_names(lookup: &Declaration) -> impl Iterator<Item = &str> {
    lookup.params.iter().chain(&lookup.result_fields).map(|field| &*field.name)
}

fn by_name<T>(items: &[T], name: fn(&T) -> &String) -> HashMap<&str, &T> {
    items.iter().map(|item| (&**name(item), item)).collect()
}

fn changed_keys<'a>(
    old: &'a Map<String, Value>,
    new: &'a Map<String, Value>,
) -> impl Iterator<Item = &'a str> {
    BTreeSet::from_iter(old.keys().chain(new.keys()))
        .into_iter()
        .filter(|key| old.get(*key) != new.get(*key))
        .map(String::as_str)
}
