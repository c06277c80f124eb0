//! Finds a lookup or a field in a manifest's JSON, so that a finding can point at it.

use foldhash::HashMap;
use serde_json::Value;
use triggers_core::manifest::is_key;

/// A place is written `presence` or `presence.params.id`. If a name is declared twice, its place
/// is the second.
#[derive(Default)]
pub struct Places<'a> {
    lookups: HashMap<&'a str, &'a Value>,
    fields: HashMap<String, &'a Value>,
}

impl<'a> Places<'a> {
    pub fn of(manifest: &'a Value) -> Self {
        let mut places = Self::default();
        for (lookup_name, lookup) in named_items(manifest, "runtime_lookups") {
            places.lookups.insert(lookup_name, lookup);
            for list in ["params", "result_fields"] {
                for (name, field) in named_items(lookup, list) {
                    places.fields.insert(format!("{lookup_name}.{list}.{name}"), field);
                }
            }
        }
        places
    }

    pub fn field(&self, place: &str) -> Option<&'a Value> {
        self.fields.get(place).copied()
    }

    pub fn lookup_or_field(&self, place: &str) -> Option<&'a Value> {
        self.field(place).or_else(|| self.lookups.get(place).copied())
    }
}

/// The value of a key, in any spelling that the manifest's reader takes.
pub fn member<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    object.as_object()?.iter().find(|(written, _)| is_key(written, key)).map(|(_, value)| value)
}

fn named_items<'a>(object: &'a Value, key: &str) -> impl Iterator<Item = (&'a str, &'a Value)> {
    let items = member(object, key).and_then(Value::as_array).into_iter().flatten();
    items.filter_map(|item| Some((member(item, "name")?.as_str()?, item)))
}
