//! The changes in an object's fields.

use std::collections::{BTreeSet, HashMap};

use regex::Regex;

use super::variant::Variant;
use super::walk::{Place, Walk};
use crate::diff::change::rename_hint;
use crate::diff::rules;

impl<'a> Walk<'_, 'a> {
    pub(super) fn objects(&mut self, place: &Place<'a>, old: &Variant<'a>, new: &Variant<'a>) {
        let [was_closed, is_closed] = [old, new].map(|variant| self.is_closed(variant));
        let (kept, added): (Vec<_>, Vec<_>) =
            new.field_names().into_iter().partition(|name| old.has_field(name));

        // Pydantic's `dict[str, Any]`, whose keys had no types and were all kept.
        let was_map = old.fields.is_empty() && !old.rest.is_empty() && !was_closed;
        if was_map && !added.is_empty() && new.rest.is_empty() {
            let change = "was a map, and is now an object with fields of its own";
            return self.report(rules::TYPE_CHANGED, place, "", change);
        }

        self.removed_fields(place, old, new, &added);
        for name in added {
            self.added_field(place, old, new, name);
        }
        for name in kept {
            let field = place.field(name, new);
            let [was_required, is_required] = [old, new].map(|side| side.required.contains(name));
            if is_required && !was_required {
                let change = "is now required, and old writers may leave it out";
                self.report(rules::FIELD_NOW_REQUIRED, &field, "", change);
            } else if was_required && !is_required {
                let change = "is now optional, and old readers require it";
                self.report(rules::FIELD_NOW_OPTIONAL, &field, "", change);
            }
            self.descend(field, old.field(name), new.field(name), !was_required && !is_required);
        }

        let change = match (was_closed, is_closed) {
            (false, true) => "now refuses unknown keys, which old writers may send",
            (true, false) => "now allows unknown keys, which old readers refuse",
            _ => return self.descend(place.inside("{}", &new.rest), &old.rest, &new.rest, true),
        };
        self.report(rules::EXTRA_KEYS_CHANGED, place, "", change);
    }

    fn is_closed(&mut self, object: &Variant<'a>) -> bool {
        self.arena.form(&object.rest).variants.is_empty()
    }

    fn removed_fields(
        &mut self,
        place: &Place<'a>,
        old: &Variant<'a>,
        new: &Variant<'a>,
        added: &[&str],
    ) {
        let mut removed = old.field_names();
        removed.retain(|name| !new.has_field(name));
        if removed.is_empty() {
            return;
        }
        let mut likes = HashMap::<_, Vec<_>>::new();
        for &name in added {
            likes.entry(self.likeness(new, name)).or_default().push(name);
        }
        for name in removed {
            let hint =
                rename_hint(likes.get(&self.likeness(old, name)).into_iter().flatten().copied());
            let change = format!("is removed{hint}");
            self.report(rules::FIELD_REMOVED, &place.field(name, new), "", &change);
        }
    }

    /// Two fields with the same likeness may be one field under a new name.
    fn likeness(&mut self, object: &Variant<'a>, name: &str) -> (bool, u64) {
        (object.required.contains(name), self.prints.of(self.arena, object.field(name)))
    }

    fn added_field(&mut self, place: &Place<'a>, old: &Variant<'a>, new: &Variant<'a>, name: &str) {
        let (field, was_closed) = (place.field(name, new), self.is_closed(old));
        let (rule, change) = if new.required.contains(name) {
            (rules::REQUIRED_FIELD_ADDED, "is new and required")
        } else if was_closed {
            (rules::CLOSED_OBJECT_EXTENDED, "is new, and old readers refuse unknown keys here")
        } else if name.starts_with('_') && place.is_top {
            (rules::LANE_KEY_ADDED, "is a new lane key")
        } else {
            (rules::OPTIONAL_FIELD_ADDED, "is new and optional")
        };
        self.report(rule, &field, "", change);

        // In a map, or under a pattern, the key already had a type.
        if !was_closed && !self.arena.is_anything(&old.rest) {
            self.descend(field.clone(), &old.rest, new.field(name), false);
        }
        for pattern in old.facets.iter().filter(|facet| facet.keyword == "patternProperties") {
            // Outside ASCII, Rust's classes are not those of a JSON Schema's patterns.
            let regex = Regex::new(&pattern.literal).ok().filter(|_| name.is_ascii());
            if regex.is_none_or(|regex| regex.is_match(name)) {
                let before = pattern.subschemas.concat();
                let after = [&new.field(name)[..], &before].concat();
                self.descend(field.clone(), &before, &after, false);
            }
        }
    }
}

/// Beside `patternProperties`, `additionalProperties` is a facet. Where it is all that the object
/// says of unknown keys, this gives the object with that as its `rest`, and the patterns.
pub(super) fn with_rest_beside_patterns<'a>(object: &Variant<'a>) -> Option<(Variant<'a>, String)> {
    let position =
        object.facets.iter().position(|facet| facet.keyword == "additionalProperties")?;
    let names = BTreeSet::from_iter(object.fields.keys().copied());
    let patterns = object.facets[position].literal.strip_suffix(&format!("{names:?}"))?;
    if !object.rest.is_empty() || !object.required.is_subset(&names) {
        return None;
    }
    let mut plain = object.clone();
    plain.rest = plain.facets.remove(position).subschemas.concat();
    Some((plain, patterns.to_owned()))
}
