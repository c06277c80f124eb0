//! The keys of another SDK's manifest: which are wrong, and which are only not ours.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;
use triggers_core::Manifest;
use triggers_core::manifest::{Declaration, Field};

use super::section::Section;
use crate::files::{MisspelledKey, member, misspelled_keys};
use crate::report::{Finding, Severity};

/// What is wrong with how `file` writes a manifest, and the value that each finding is about.
pub fn faults<'a>(file: &str, manifest: &'a Value) -> Vec<(Finding, &'a Value)> {
    let mut faults = Vec::new();
    for MisspelledKey { written, expected, value } in misspelled_keys(manifest) {
        let message = format!(
            "{file} has the key {written:?}, which an engine would not read as `{expected}`"
        );
        let finding = Finding::error("key_misspelled", message).help(format!("write `{expected}`"));
        faults.push((finding, value));
    }

    let nodes = member(manifest, "supports_nodes");
    if !items(nodes).any(|node| node == "lookup") {
        let message = format!("{file} does not list \"lookup\" in `supports_nodes`");
        let rule = Section::Declaring.cite("Every service lists it, since any can call a lookup.");
        let finding = Finding::error("lookup_node_unsupported", message).help(rule);
        faults.push((finding, nodes.unwrap_or(manifest)));
    }

    let lookups = items(member(manifest, "runtime_lookups"));
    let lists = lookups.filter_map(Value::as_object).flat_map(|lookup| lookup.values());
    let mut flags =
        lists.flat_map(|list| items(Some(list))).filter_map(|field| member(field, "required"));
    if let Some(flag) = flags.find(|flag| **flag != true) {
        let message =
            format!("{file} writes `\"required\": {flag}`, which means the same as no key");
        let rule = Section::RequiredParams.cite("The key is written only when it is true.");
        faults.push((Finding::new(Severity::Warning, "required_false", message).help(rule), flag));
    }
    faults
}

fn items(list: Option<&Value>) -> impl Iterator<Item = &Value> {
    list.and_then(Value::as_array).into_iter().flatten()
}

/// A lookup's list of fields that is not under our key. The contract names neither list's key.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum OtherKey {
    /// Only one key could hold the list, so it was read from there.
    Read { written: String, ours: &'static str },
    /// These keys might hold the lists, and we do not guess which is which.
    Unread(Vec<String>),
}

impl OtherKey {
    pub fn finding(&self, file: &str) -> Finding {
        let (severity, message) = match self {
            Self::Read { written, ours } => (
                Severity::Warning,
                format!("{file} lists fields under {written:?}, where we expect `{ours}`"),
            ),
            Self::Unread(written) => (
                Severity::Error,
                format!(
                    "{file} cannot be judged: a lookup has the keys {written:?}, where we expect \
                     the lists `params` and `result_fields`"
                ),
            ),
        };
        Finding::new(severity, "list_key_differs", message).help(
            "the contract does not name these keys, so ours are a choice; the other commands read \
             only ours",
        )
    }
}

/// Moves each list that is under another key to ours, and says which keys those were.
pub fn adopt_lists(manifest: &mut Manifest) -> BTreeSet<OtherKey> {
    manifest.runtime_lookups.iter_mut().filter_map(adopt_list).collect()
}

fn adopt_list(lookup: &mut Declaration) -> Option<OtherKey> {
    let Declaration { params, result_fields, extra, .. } = lookup;
    // A lookup may have no params, but it must have a result.
    let lacks_result = result_fields.is_empty();
    let (ours, list) =
        if lacks_result { ("result_fields", result_fields) } else { ("params", params) };
    if !list.is_empty() {
        return None;
    }
    let as_fields = |(key, value): (&String, &Value)| {
        let fields = Vec::<Field>::deserialize(value).ok()?;
        (!fields.is_empty()).then(|| (key.clone(), fields))
    };
    match <[_; 1]>::try_from(Vec::from_iter(extra.iter().filter_map(as_fields))) {
        Ok([(written, fields)]) => {
            extra.remove(&written);
            *list = fields;
            Some(OtherKey::Read { written, ours })
        }
        Err(lists) if lists.is_empty() && !lacks_result => None,
        Err(_) => {
            let nested = extra.iter().filter(|(_, value)| has_nested_value(value));
            let keys = Vec::from_iter(nested.map(|(key, _)| key.clone()));
            (!keys.is_empty()).then_some(OtherKey::Unread(keys))
        }
    }
}

fn has_nested_value(value: &Value) -> bool {
    match value {
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => !members.is_empty(),
        _ => false,
    }
}
