//! How alike two files are, by their paths and by what they declare.

use std::collections::HashSet;

use serde_json::Value;

use crate::files::{Document, Source, ensure_few_values, member};

/// What a manifest or a schema keeps through most changes.
pub struct Outline {
    pub is_manifest: bool,
    /// Whether it is a manifest or has a schema's keywords. Any other object could be a schema too.
    pub is_a_contract: bool,
    /// A manifest's service, or a schema's `$id`.
    pub identity: Option<String>,
    /// Its titles, and the names of its lookups, fields, definitions and enum values.
    names: HashSet<String>,
}

impl Outline {
    /// `None` if the file can be neither a manifest nor a schema.
    pub fn of(source: &Source) -> Option<Self> {
        ensure_few_values([source]).ok()?;
        let document = Document::parse(source).ok()?;
        let (json, is_manifest) = (&document.json, document.is_manifest());
        let identity = if is_manifest { member(json, "service") } else { json.get("$id") };
        let identity = identity.and_then(Value::as_str).filter(|text| !text.is_empty());
        let mut names = HashSet::new();
        collect_names(json, &mut names);
        (json.is_object() || json.is_boolean()).then(|| Self {
            is_manifest,
            is_a_contract: is_manifest || document.has_schema_keywords(),
            identity: identity.map(str::to_owned),
            names,
        })
    }

    pub fn has_identity_of(&self, other: &Self) -> bool {
        self.identity.is_some() && self.identity == other.identity
    }

    /// Many services call their file `manifest.json`. A schema's `$id`, though, may move with it.
    pub fn is_another_service(&self, other: &Self) -> bool {
        let are_named = self.identity.is_some() && other.identity.is_some();
        self.is_manifest && are_named && self.identity != other.identity
    }

    /// The percentage of their names that the two share, or 0 if that is less than half.
    pub fn likeness(&self, other: &Self) -> usize {
        if !(self.is_a_contract && other.is_a_contract) {
            return 0;
        }
        let shared = self.names.intersection(&other.names).count();
        let percent = (200 * shared).checked_div(self.names.len() + other.names.len());
        // Two schemas of a bare value have no names, and so none that tell them apart.
        Some(percent.unwrap_or(100)).filter(|percent| *percent >= 50).unwrap_or(0)
    }
}

fn collect_names(value: &Value, names: &mut HashSet<String>) {
    for item in value.as_array().into_iter().flatten() {
        collect_names(item, names);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        match (&*key.to_ascii_lowercase(), member) {
            ("name" | "title", Value::String(name)) => names.extend([name.clone()]),
            ("properties" | "$defs" | "definitions", Value::Object(members)) => {
                names.extend(members.keys().cloned());
            }
            ("enum", Value::Array(values)) => names.extend(values.iter().map(Value::to_string)),
            _ => {}
        }
        collect_names(member, names);
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// How many parts the two paths have in common at their ends.
pub fn shared_ending(a: &str, b: &str) -> usize {
    a.rsplit('/').zip(b.rsplit('/')).take_while(|(a, b)| a == b).count()
}
