//! Keys of a manifest that we can read and an engine may not, such as `runtimeLookups`.

use serde_json::Value;
use triggers_core::manifest::is_key;

pub struct MisspelledKey<'a> {
    pub written: &'a str,
    pub expected: &'static str,
    /// The value of the first key that is spelled so.
    pub value: &'a Value,
}

/// The contract's keys in a manifest, in a lookup, and in a field.
const KEYS_BY_DEPTH: [&[&str]; 3] = [
    &["supports_nodes", "runtime_lookups"],
    &["name", "params", "result_fields"],
    &["name", "type", "required"],
];

/// Each wrong spelling, once.
pub fn misspelled_keys(manifest: &Value) -> Vec<MisspelledKey<'_>> {
    let mut found = Vec::new();
    visit(manifest, &KEYS_BY_DEPTH, &mut found);
    found
}

fn visit<'a>(object: &'a Value, keys: &[&[&'static str]], found: &mut Vec<MisspelledKey<'a>>) {
    let (Some(members), [here, deeper @ ..]) = (object.as_object(), keys) else { return };
    for (written, value) in members {
        let Some(expected) = here.iter().find(|key| is_key(written, key)) else { continue };
        if written != expected && found.iter().all(|key| key.written != written) {
            found.push(MisspelledKey { written, expected, value });
        }
        for item in value.as_array().into_iter().flatten() {
            visit(item, deeper, found);
        }
    }
}
