//! The changes in which types a value may have, and in the members of a union.

use std::collections::BTreeSet;

use super::arena::{Form, VariantId};
use super::pairing;
use super::variant::{Kind, Variant};
use super::walk::{Place, Walk};
use crate::diff::rules;

impl<'a> Walk<'_, 'a> {
    pub(super) fn unions(&mut self, place: &Place<'a>, old: &Form<'a>, new: &Form<'a>) {
        let [before, after] = [old, new].map(|form| self.type_names(form));
        if before != after {
            let rule = if (&before ^ &after).into_iter().eq(["null"]) {
                rules::NULLABILITY_CHANGED
            } else {
                rules::TYPE_CHANGED
            };
            self.report(
                rule,
                place,
                "",
                format!("was {} and is now {}", describe(&before), describe(&after)),
            );
        }
        for kind in Kind::ALL {
            let [old, new] = [old, new].map(|form| {
                Vec::from_iter(
                    form.variants.iter().copied().filter(|&id| self.arena.variant(id).kind == kind),
                )
            });
            if !old.is_empty() && !new.is_empty() && old != new {
                self.members(place, &old, &new);
            }
        }
    }

    /// Compares the variants of one kind.
    fn members(&mut self, place: &Place<'a>, old: &[VariantId], new: &[VariantId]) {
        let (is_union, pairing) =
            (old.len() > 1 || new.len() > 1, self.prints.pair(self.arena, old, new));
        let has_new_members = !(pairing.removed.is_empty() && pairing.added.is_empty());
        for (rule, ids, verb) in [
            (rules::VARIANT_REMOVED, pairing.removed, "lost"),
            (rules::VARIANT_ADDED, pairing.added, "gained"),
        ] {
            for id in ids {
                let name = self.name(id);
                self.report(rule, place, &name, format!("has {verb} the variant {name}"));
            }
        }
        for (old_id, new_id) in pairing.pairs {
            let (old, new) = (self.arena.variant(old_id), self.arena.variant(new_id));
            // Unrelated places share the whole of a scalar kind, and each must be told.
            let is_unrelated = old_id.min(new_id) < Kind::ALL.len()
                && !matches!(new.kind, Kind::Array | Kind::Object);
            if !self.seen_variants.insert((old_id, new_id, place.under.is_some())) && !is_unrelated
            {
                continue;
            }
            self.arena.spend(old.size() + new.size());
            let place = &place.join(
                &if is_union { self.name(new_id) } else { String::new() },
                new.origin.as_slice(),
            );
            if is_union && old.is_integer != new.is_integer {
                self.report(
                    rules::TYPE_CHANGED,
                    place,
                    "",
                    format!("was {} and is now {}", old.type_name(), new.type_name()),
                );
            }
            self.values(place, &old, &new);
            self.bounds(place, &old, &new);
            self.facets(place, &old.facets, &new.facets, has_new_members);
            match new.kind {
                Kind::Object => self.objects(place, &old, &new),
                Kind::Array => self.arrays(place, &old, &new),
                _ => {}
            }
        }
    }

    fn arrays(&mut self, place: &Place<'a>, old: &Variant<'a>, new: &Variant<'a>) {
        for index in 0..old.prefix.len().max(new.prefix.len()) {
            self.descend(
                place.join(&format!("[{index}]"), new.item(index)),
                old.item(index),
                new.item(index),
                true,
            );
        }
        self.descend(place.join("[]", &new.rest), &old.rest, &new.rest, true);
    }

    fn name(&mut self, id: VariantId) -> String {
        format!(
            "({})",
            pairing::name(self.arena, id).unwrap_or_else(|| self
                .arena
                .variant(id)
                .type_name()
                .to_owned())
        )
    }

    fn type_names(&self, form: &Form<'a>) -> BTreeSet<&'static str> {
        let mut names: BTreeSet<_> =
            form.variants.iter().map(|&id| self.arena.variant(id).type_name()).collect();
        if names.contains("number") {
            names.remove("integer");
        }
        names
    }
}

fn describe(types: &BTreeSet<&str>) -> String {
    match types.len() {
        0 => "forbidden".to_owned(),
        6 if types.contains("number") => "any value".to_owned(),
        _ => Vec::from_iter(
            types.iter().filter(|name| **name != "null").chain(types.get("null")).copied(),
        )
        .join(" or "),
    }
}
