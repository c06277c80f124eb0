//! One difference between two versions.

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::rules::{self, Rule};
use crate::files::ValueId;
use crate::wire_names::is_snake_case;

#[derive(Debug)]
pub struct Change {
    pub rule: Rule,
    /// A name that outlasts edits elsewhere, such as `payload.items[]`.
    pub place: String,
    pub message: String,
    /// The nearest value, by which its line is found.
    pub at: Option<ValueId>,
}

/// The warning that a new wire key earns, if any.
pub fn key_warning(key: &str, place: String, at: &Value) -> Option<Change> {
    let (rule, message) = match key {
        _ if is_snake_case(key) => return None,
        _ if key.starts_with('_') => {
            (rules::LANE_KEY_DECLARED, format!("the lane key {key:?} is declared"))
        }
        _ => (rules::KEY_NOT_SNAKE_CASE, format!("the new key {key:?} is not snake_case")),
    };
    Some(Change { rule, place, message, at: Some(ValueId::of(at)) })
}

/// ", or renamed to X", if exactly one new field looks like the one that was removed.
pub fn rename_hint<'a>(likes: impl IntoIterator<Item = &'a str>) -> String {
    match likes.into_iter().take(2).collect::<Vec<_>>()[..] {
        [only] => format!(", or renamed to {only:?}"),
        _ => String::new(),
    }
}

/// Twelve hex digits that stand for `text` in an id.
pub fn digest(text: &str) -> String {
    Sha256::digest(text)[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}
