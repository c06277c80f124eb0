//! The changes in which types a value may have, and in the members of a union.

use std::collections::{BTreeSet, HashMap};

use super::arena::{Form, VariantId};
use super::objects::with_rest_beside_patterns;
use super::pairing::{self, Pairing};
use super::variant::{Kind, Variant};
use super::walk::{Place, Walk};
use crate::diff::rules;

/// The members of one kind, on the two sides of a union.
struct Members {
    pairing: Pairing,
    /// Empty unless a side has several.
    names: HashMap<VariantId, String>,
}

impl<'a> Walk<'_, 'a> {
    pub(super) fn unions(&mut self, place: &Place<'a>, old: &Form<'a>, new: &Form<'a>) {
        let [before, after] = [old, new].map(|form| self.type_names(form));
        if before != after {
            let is_only_null = (&before ^ &after).into_iter().eq(["null"]);
            let rule = if is_only_null { rules::NULLABILITY_CHANGED } else { rules::TYPE_CHANGED };
            let change = format!("was {} and is now {}", describe(&before), describe(&after));
            self.report(rule, place, "", &change);
        }

        let kinds = Kind::ALL.into_iter().filter_map(|kind| self.members(kind, old, new));
        let kinds: Vec<_> = kinds.collect();
        let changed =
            kinds.iter().flat_map(|it| it.pairing.removed.iter().chain(&it.pairing.added));
        let changed: Vec<_> = changed.map(|&id| self.arena.variant(id)).collect();
        let has_new_members = !changed.is_empty();
        // A branch with no `type` is a member of every kind. It is reported for the kind that it
        // says something about.
        let has_telling_member = changed.iter().any(|variant| !variant.asks_only_for_one_of());
        for Members { pairing, names } in kinds {
            for (rule, ids, verb) in [
                (rules::VARIANT_REMOVED, pairing.removed, "lost"),
                (rules::VARIANT_ADDED, pairing.added, "gained"),
            ] {
                for id in ids {
                    if has_telling_member && self.arena.variant(id).asks_only_for_one_of() {
                        continue;
                    }
                    let name = &names[&id];
                    self.report(rule, place, name, &format!("has {verb} the variant {name}"));
                }
            }
            for (old, new) in pairing.pairs {
                self.variants(place, names.get(&new), old, new, has_new_members);
            }
        }
    }

    /// `None` if there is nothing of this kind to compare.
    fn members(&mut self, kind: Kind, old: &Form<'a>, new: &Form<'a>) -> Option<Members> {
        let [old, new] = [old, new].map(|form| {
            let ids = form.variants.iter().copied();
            Vec::from_iter(ids.filter(|&id| self.arena.variant(id).kind == kind))
        });
        if old.is_empty() || new.is_empty() || old == new {
            return None;
        }
        let mut pairing = self.prints.pair(self.arena, &old, &new);
        pairing.added.retain(|&id| !self.arena.is_covered(id, &old));
        pairing
            .removed
            .retain(|&id| self.arena.is_model(id, 0) || !self.arena.is_covered(id, &new));

        let mut names = HashMap::new();
        if old.len() > 1 || new.len() > 1 {
            self.name_each(&old, &mut names);
            self.name_each(&new, &mut names);
        }
        Some(Members { pairing, names })
    }

    /// Members that would have one name are numbered.
    fn name_each(&mut self, ids: &[VariantId], names: &mut HashMap<VariantId, String>) {
        let mut uses = HashMap::new();
        for &id in ids {
            let type_name = self.arena.variant(id).type_name();
            let name = pairing::name(self.arena, id).unwrap_or_else(|| type_name.to_owned());
            let count = uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            names.insert(
                id,
                if *count == 1 { format!("({name})") } else { format!("({name} {count})") },
            );
        }
    }

    fn variants(
        &mut self,
        place: &Place<'a>,
        name: Option<&String>,
        old_id: VariantId,
        new_id: VariantId,
        has_new_members: bool,
    ) {
        let (mut old, mut new) = (self.arena.variant(old_id), self.arena.variant(new_id));
        // Unrelated places share the variant for "any string", so each of them needs its report.
        let is_shared_scalar =
            old_id.min(new_id) < Kind::ALL.len() && !matches!(new.kind, Kind::Array | Kind::Object);
        let is_new = self.seen_variants.insert((old_id, new_id, place.under.is_some()));
        if !is_new && !is_shared_scalar {
            return;
        }
        self.arena.spend(old.size() + new.size());
        if let Some((plain_old, old_patterns)) = with_rest_beside_patterns(&old)
            && let Some((plain_new, new_patterns)) = with_rest_beside_patterns(&new)
            && old_patterns == new_patterns
        {
            (old, new) = (plain_old.into(), plain_new.into());
        }

        let place = &place.join(name.map_or("", |name| name), new.origin.as_slice());
        if name.is_some() && old.is_integer != new.is_integer {
            let change = format!("was {} and is now {}", old.type_name(), new.type_name());
            self.report(rules::TYPE_CHANGED, place, "", &change);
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

    fn arrays(&mut self, place: &Place<'a>, old: &Variant<'a>, new: &Variant<'a>) {
        for index in 0..old.prefix.len().max(new.prefix.len()) {
            let item = place.inside(&format!("[{index}]"), new.item(index));
            self.descend(item, old.item(index), new.item(index), true);
        }
        self.descend(place.inside("[]", &new.rest), &old.rest, &new.rest, true);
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
