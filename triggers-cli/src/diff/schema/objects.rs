//! The changes in an object's fields.

use std::collections::HashMap;

use regex::Regex;

use super::variant::Variant;
use super::walk::{Place, Walk};
use crate::diff::change::rename_hint;
use crate::diff::rules;

impl<'a> Walk<'_, 'a> {
    pub(super) fn objects(&mut self, place: &Place<'a>, old: &Variant<'a>, new: &Variant<'a>) {
        let field = |name: &str| {
            place.join(&format!(".{name}"), new.fields.get(name).map_or(&[], |field| field))
        };
        let [was_closed, is_closed] =
            [old, new].map(|variant| self.arena.form(&variant.rest).variants.is_empty());
        let (kept, added): (Vec<_>, Vec<_>) =
            new.field_names().into_iter().partition(|name| old.has_field(name));
        let removed: Vec<_> =
            old.field_names().into_iter().filter(|name| !new.has_field(name)).collect();

        // Pydantic's `dict[str, Any]`, whose keys had no types and were all kept.
        if old.fields.is_empty()
            && !old.rest.is_empty()
            && !was_closed
            && !added.is_empty()
            && new.rest.is_empty()
        {
            return self.report(
                rules::TYPE_CHANGED,
                place,
                "",
                "was a map, and is now an object with fields of its own".to_owned(),
            );
        }

        let mut likes = HashMap::<_, Vec<_>>::new();
        for &name in added.iter().filter(|_| !removed.is_empty()) {
            likes.entry(self.likeness(new, name)).or_default().push(name);
        }
        for name in removed {
            let hint =
                rename_hint(likes.get(&self.likeness(old, name)).into_iter().flatten().copied());
            self.report(rules::FIELD_REMOVED, &field(name), "", format!("is removed{hint}"));
        }

        for name in added {
            let (rule, predicate) = match name {
                _ if new.required.contains(name) => {
                    (rules::REQUIRED_FIELD_ADDED, "is new and required")
                }
                _ if was_closed => (
                    rules::CLOSED_OBJECT_EXTENDED,
                    "is new, and old readers refuse unknown keys here",
                ),
                _ if name.starts_with('_') => (rules::LANE_KEY_ADDED, "is a new lane key"),
                _ => (rules::OPTIONAL_FIELD_ADDED, "is new and optional"),
            };
            self.report(rule, &field(name), "", predicate.to_owned());
            // In a map, the key already had a type.
            if !was_closed && !self.arena.is_anything(&old.rest) {
                self.descend(field(name), &old.rest, new.field(name), false);
            }
            let patterns = old.facets.iter().filter(|facet| facet.keyword == "patternProperties");
            for pattern in patterns.filter(|pattern| {
                Regex::new(&pattern.literal).map_or(true, |regex| regex.is_match(name))
            }) {
                let before = pattern.subschemas.concat();
                self.descend(
                    field(name),
                    &before,
                    &[&new.field(name)[..], &before].concat(),
                    false,
                );
            }
        }

        for name in kept {
            let (was_required, is_required) =
                (old.required.contains(name), new.required.contains(name));
            match (was_required, is_required) {
                (false, true) => self.report(
                    rules::FIELD_NOW_REQUIRED,
                    &field(name),
                    "",
                    "is now required, and old writers may leave it out".to_owned(),
                ),
                (true, false) => self.report(
                    rules::FIELD_NOW_OPTIONAL,
                    &field(name),
                    "",
                    "is now optional, and old readers require it".to_owned(),
                ),
                _ => {}
            }
            self.descend(
                field(name),
                old.field(name),
                new.field(name),
                !was_required && !is_required,
            );
        }

        match (was_closed, is_closed) {
            (false, true) => self.report(
                rules::EXTRA_KEYS_CHANGED,
                place,
                "",
                "now refuses unknown keys, which old writers may send".to_owned(),
            ),
            (true, false) => self.report(
                rules::EXTRA_KEYS_CHANGED,
                place,
                "",
                "now allows unknown keys, which old readers refuse".to_owned(),
            ),
            _ => self.descend(place.join("{}", &new.rest), &old.rest, &new.rest, true),
        }
    }

    fn likeness(&mut self, object: &Variant<'a>, name: &str) -> (bool, u64) {
        (object.required.contains(name), self.prints.of(self.arena, object.field(name)))
    }
}
