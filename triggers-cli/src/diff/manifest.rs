//! The changes between two lookup manifests.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Map, Value};
use triggers_core::Manifest;
use triggers_core::manifest::{Declaration, Field};

use super::change::{Change, key_warning, rename_hint};
use super::rules::{self, Rule};

/// `written` gives the JSON of the new manifest's lookup with that index, or else of the whole.
pub fn compare<'a>(
    old: &Manifest,
    new: &Manifest,
    written: impl Fn(usize) -> &'a Value,
) -> Vec<Change> {
    let whole = written(usize::MAX);
    let mut changes = Changes { list: Vec::new(), at: whole };
    if old.service != new.service {
        changes.add(
            rules::SERVICE_REMOVED,
            &old.service,
            format!(
                "service {:?} is renamed to {:?}, which changes every subject",
                old.service, new.service
            ),
        );
    }
    let nodes = (old.supports_nodes != new.supports_nodes).then_some("supports_nodes");
    for key in nodes.into_iter().chain(changed_keys(&old.extra, &new.extra)) {
        changes.add(rules::OUTSIDE_LOOKUPS, key, format!("the manifest's {key:?} has changed"));
    }

    let (before, after) = (
        by_name(&old.runtime_lookups, |lookup| &lookup.name),
        by_name(&new.runtime_lookups, |lookup| &lookup.name),
    );
    for Declaration { name, .. } in
        old.runtime_lookups.iter().filter(|lookup| !after.contains_key(&*lookup.name))
    {
        changes.add(rules::LOOKUP_REMOVED, name, format!("lookup {name:?} is removed"));
    }
    for (index, lookup) in new.runtime_lookups.iter().enumerate() {
        changes.at = written(index);
        let previous = before.get(&*lookup.name);
        match previous {
            Some(previous) => changes.lookup(previous, lookup),
            None => changes.add(
                rules::LOOKUP_ADDED,
                &lookup.name,
                format!("lookup {:?} is added", lookup.name),
            ),
        }
        let known: HashSet<_> =
            previous.into_iter().flat_map(|lookup| field_names(lookup)).collect();
        changes.list.extend(
            field_names(lookup).filter(|name| !known.contains(name)).filter_map(|name| {
                key_warning(name, format!("{}.{name}", lookup.name), changes.at)
            }),
        );
    }

    changes.at = whole;
    let known: HashSet<_> =
        old.violations().into_iter().map(|violation| violation.message).collect();
    for violation in
        new.violations().into_iter().filter(|violation| !known.contains(&violation.message))
    {
        let place = format!("{}/{}", violation.place, violation.code);
        changes.add(rules::DECLARATION_INVALID, &place, violation.message);
    }
    if changes.list.is_empty() && old != new {
        changes.add(
            rules::REORDERED,
            &new.service,
            "only the order or the descriptions have changed".to_owned(),
        );
    }
    changes.list
}

struct Changes<'a> {
    list: Vec<Change>,
    at: &'a Value,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Param,
    Result,
}

impl Changes<'_> {
    fn add(&mut self, rule: Rule, place: &str, message: String) {
        self.list.push(Change { rule, place: place.to_owned(), message, at: Some(self.at) });
    }

    fn lookup(&mut self, old: &Declaration, new: &Declaration) {
        self.fields(&new.name, Role::Param, &old.params, &new.params);
        self.fields(&new.name, Role::Result, &old.result_fields, &new.result_fields);
        self.extras(&new.name, &old.extra, &new.extra);
    }

    fn fields(&mut self, lookup: &str, role: Role, old: &[Field], new: &[Field]) {
        let (list, noun) = if role == Role::Param {
            ("params", "param")
        } else {
            ("result_fields", "result field")
        };
        let place = |field: &Field| format!("{lookup}.{list}.{}", field.name);
        let subject = |field: &Field| format!("{noun} {:?} of lookup {lookup:?}", field.name);
        let (before, after) =
            (by_name(old, |field| &field.name), by_name(new, |field| &field.name));
        let (kept, added): (Vec<_>, Vec<_>) =
            new.iter().partition(|field| before.contains_key(&*field.name));

        for field in old.iter().filter(|field| !after.contains_key(&*field.name)) {
            let rule = match role {
                Role::Param => rules::PARAM_REMOVED,
                Role::Result if field.required => rules::REQUIRED_RESULT_REMOVED,
                Role::Result => rules::OPTIONAL_RESULT_REMOVED,
            };
            let hint = rename_hint(
                added
                    .iter()
                    .filter(|like| (&like.ty, like.required) == (&field.ty, field.required))
                    .map(|like| &*like.name),
            );
            self.add(rule, &place(field), format!("{} is removed{hint}", subject(field)));
        }
        for field in added {
            self.add(
                if role == Role::Param { rules::PARAM_ADDED } else { rules::RESULT_ADDED },
                &place(field),
                format!("{} is added", subject(field)),
            );
        }
        for field in &kept {
            let previous = before[&*field.name];
            if previous.ty != field.ty {
                self.add(
                    rules::DECLARED_TYPE_CHANGED,
                    &place(field),
                    format!("{} was {} and is now {}", subject(field), previous.ty, field.ty),
                );
            }
            match (role, previous.required, field.required) {
                (Role::Result, true, false) => self.add(
                    rules::RESULT_NOW_OPTIONAL,
                    &place(field),
                    format!("{} is now optional", subject(field)),
                ),
                (Role::Result, false, true) => self.add(
                    rules::RESULT_NOW_REQUIRED,
                    &place(field),
                    format!("{} is now required", subject(field)),
                ),
                (Role::Param, false, true) => self.add(
                    rules::PARAM_ADDED,
                    &place(field),
                    format!("{} is now required", subject(field)),
                ),
                _ => {}
            }
            self.extras(&place(field), &previous.extra, &field.extra);
        }
        if !old
            .iter()
            .map(|field| &field.name)
            .filter(|name| after.contains_key(&***name))
            .eq(kept.iter().map(|field| &field.name))
        {
            self.add(
                rules::REORDERED,
                &format!("{lookup}.{list}"),
                format!("the {noun}s of lookup {lookup:?} are in a new order"),
            );
        }
    }

    fn extras(&mut self, place: &str, old: &Map<String, Value>, new: &Map<String, Value>) {
        for key in changed_keys(old, new)
            .filter(|key| !["title", "description"].contains(&&*key.to_ascii_lowercase()))
        {
            let message = format!(
                "the key {key:?} of {place} has changed, and the contract does not say what it means"
            );
            self.add(rules::CHANGE_UNJUDGED, &format!("{place}/{key}"), message);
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
