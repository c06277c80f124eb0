//! The changes in what a field's values mean: an enum's values, and an adapter's format.

use std::collections::HashSet;

use serde_json::Value;
use triggers_core::manifest::FieldDetails;

use super::rules::{self, Rule};
use crate::half::Half;

/// One change in one field's details.
pub struct DetailChange {
    pub rule: Rule,
    /// What follows the field's place in the id, such as `=gold`.
    pub detail: String,
    /// What follows the field's name in the message.
    pub text: String,
}

/// Details that only the new side has are no change, since the old side did not say what it had.
pub fn compare(half: Half, old: &FieldDetails, new: Option<&FieldDetails>) -> Vec<DetailChange> {
    let nothing = FieldDetails::default();
    let new = new.unwrap_or(&nothing);
    if let (Some(was), Some(is)) = (kind_of_meaning(old), kind_of_meaning(new))
        && was != is
    {
        let text = format!("had {was}, and now has {is} instead");
        return vec![DetailChange { rule: rules::FORMAT_CHANGED, detail: String::new(), text }];
    }
    let (mut changes, mut unsaid) = (Vec::new(), Vec::new());
    match (old.values.is_empty(), new.values.is_empty()) {
        (true, _) => {}
        (false, true) => unsaid.push("its values"),
        (false, false) => changes = values(half, old, new),
    }
    match (&old.format, &new.format) {
        (Some(was), Some(is)) if was != is => {
            let text = format!("had the format {was:?} and now has {is:?}");
            changes.push(DetailChange { rule: rules::FORMAT_CHANGED, detail: String::new(), text });
        }
        (Some(_), None) => unsaid.push("its format"),
        _ => {}
    }
    if !unsaid.is_empty() {
        let text = format!("no longer gives {}", unsaid.join(" or "));
        changes.push(DetailChange { rule: rules::DETAILS_REMOVED, detail: String::new(), text });
    }
    changes
}

/// `None` if it has neither, or both.
fn kind_of_meaning(details: &FieldDetails) -> Option<&'static str> {
    match (details.values.is_empty(), &details.format) {
        (false, None) => Some("an enum's values"),
        (true, Some(_)) => Some("a format"),
        _ => None,
    }
}

/// Whether the param accepted `value` or the result could have it, and now it does not, or now
/// means something else by it. An `old` with no values is a field that took any.
pub fn is_gone(half: Half, value: &Value, old: &FieldDetails, new: &FieldDetails) -> bool {
    let has_moved =
        |(variant, was)| was == value && new.variants.get(variant).is_some_and(|is| is != was);
    if new.values.is_empty() || new.values.contains(value) {
        return old.variants.iter().any(has_moved);
    }
    let had_others = old.values.is_empty() || has_others(half, old);
    old.values.contains(value) || (had_others && !has_others(half, new))
}

/// Whether values that are not listed also travel: a param accepts them, or a result sends them.
fn has_others(half: Half, details: &FieldDetails) -> bool {
    match half {
        Half::Params => details.catch_all,
        Half::Result => details.open,
    }
}

fn values(half: Half, old: &FieldDetails, new: &FieldDetails) -> Vec<DetailChange> {
    let (verb, gained, lost) = match half {
        Half::Params => ("accepts", rules::PARAM_VALUE_ADDED, rules::PARAM_VALUE_REMOVED),
        // Callers have the old enum, so it is the old catch-all that reads a new value.
        Half::Result if old.catch_all => {
            ("sends", rules::RESULT_VALUE_CAUGHT, rules::RESULT_VALUE_REMOVED)
        }
        Half::Result => ("sends", rules::RESULT_VALUE_ADDED, rules::RESULT_VALUE_REMOVED),
    };
    let (removed, added) = (only_in(old, new), only_in(new, old));
    let hint = match (&removed[..], &added[..]) {
        ([_], [only]) => format!("; it may have become {only}"),
        _ => String::new(),
    };

    let mut changes = Vec::new();
    let mut add = |rule, detail, text| changes.push(DetailChange { rule, detail, text });
    for value in removed {
        add(lost, step(value), format!("no longer {verb} {value}{hint}"));
    }
    for value in added {
        add(gained, step(value), format!("now {verb} {value}"));
    }
    let others = "values that it does not list";
    match (has_others(half, old), has_others(half, new)) {
        (true, false) => add(lost, "/others".to_owned(), format!("no longer {verb} {others}")),
        (false, true) => add(gained, "/others".to_owned(), format!("now {verb} {others}")),
        _ => {}
    }
    changes.extend(renumbered(old, new));
    changes
}

/// Two variants can trade numbers, or all move up by one, and leave each old value in the list.
fn renumbered(old: &FieldDetails, new: &FieldDetails) -> Vec<DetailChange> {
    let changes = old.variants.iter().filter_map(|(variant, was)| {
        let is = new.variants.get(variant).filter(|is| *is != was)?;
        Some(DetailChange {
            rule: rules::VALUE_RENUMBERED,
            detail: step(was),
            text: format!("had {was} for `{variant}`, and now has {is}"),
        })
    });
    changes.collect()
}

/// The values of `side` that `other` lacks, each once.
fn only_in<'a>(side: &'a FieldDetails, other: &'a FieldDetails) -> Vec<&'a Value> {
    let mut seen: HashSet<_> = other.values.iter().collect();
    side.values.iter().filter(|value| seen.insert(value)).collect()
}

/// A value in an id. Text is quoted unless it can stand on a line of an acknowledgement file.
fn step(value: &Value) -> String {
    let is_plain = |text: &str| {
        !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it))
    };
    match value {
        Value::String(text) if is_plain(text) => format!("={text}"),
        value => format!("={value}"),
    }
}
