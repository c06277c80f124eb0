//! The changes in what one variant asks: its values, its bounds and its facets.

use std::collections::BTreeSet;

use serde::de::IgnoredAny;

use super::number::{Bound, Side};
use super::variant::{Facet, Variant};
use super::walk::{Place, Walk};
use crate::diff::rules;

/// Any change in one of these is a changed constraint. We do not work out which is the tighter.
const CONSTRAINTS: [&str; 6] =
    ["pattern", "format", "multipleOf", "uniqueItems", "contentEncoding", "contentMediaType"];

impl<'a> Walk<'_, 'a> {
    pub(super) fn bounds(&mut self, place: &Place<'a>, old: &Variant<'a>, new: &Variant<'a>) {
        let show = |bound: Option<Bound>| match bound {
            None => "none".to_owned(),
            Some(Bound { limit, is_exclusive: true }) => format!("{limit} (exclusive)"),
            Some(Bound { limit, .. }) => limit.to_string(),
        };
        for side in Side::BOTH {
            let [was, is] = [old, new].map(|variant| variant.bounds[side as usize]);
            if was == is {
                continue;
            }
            let effect = if side.tighter(was, is) == is {
                "refuses what old writers send"
            } else {
                "allows what old readers refuse"
            };
            let (keyword, was, is) =
                (new.kind.bound_keywords()[side as usize], show(was), show(is));
            let change =
                format!("has a new `{keyword}` that {effect}: it was {was} and is now {is}");
            self.report(rules::CONSTRAINT_CHANGED, place, &format!("/{keyword}"), &change);
        }
    }

    pub(super) fn values(&mut self, place: &Place<'a>, old: &Variant<'a>, new: &Variant<'a>) {
        let (Some(before), Some(after)) = (&old.values, &new.values) else {
            let [was, is] = [old, new].map(|variant| match variant.values {
                Some(_) => "one of a list of values".to_owned(),
                None => format!("any {}", variant.type_name()),
            });
            if old.values != new.values {
                let change = format!("was {was}, and is now {is}");
                self.report(rules::CONSTRAINT_CHANGED, place, "/enum", &change);
            }
            return;
        };
        for (rule, values, verb) in [
            (rules::ENUM_VALUE_REMOVED, before.difference(after), "lost"),
            (rules::ENUM_VALUE_ADDED, after.difference(before), "gained"),
        ] {
            for value in values {
                // Text keeps its quotes only where it could be taken for another value, as "1" can.
                let bare = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                let bare = bare.filter(|bare| bare.trim() == *bare);
                let bare = bare.filter(|bare| serde_json::from_str::<IgnoredAny>(bare).is_err());
                let detail = format!("={}", bare.unwrap_or(value));
                self.report(rule, place, &detail, &format!("has {verb} the value {value}"));
            }
        }
    }

    /// Skips `oneOf` if the union has gained or lost a member, since that is already reported.
    pub(super) fn facets(
        &mut self,
        place: &Place<'a>,
        old: &[Facet<'a>],
        new: &[Facet<'a>],
        has_new_members: bool,
    ) {
        for keyword in BTreeSet::from_iter(old.iter().chain(new).map(|facet| facet.keyword)) {
            if keyword == "oneOf" && has_new_members {
                continue;
            }
            let [old, new] = [old, new]
                .map(|all| Vec::from_iter(all.iter().filter(|facet| facet.keyword == keyword)));
            let are_alike = |(a, b): (&&Facet<'a>, &&Facet<'a>)| {
                a.literal == b.literal && a.subschemas.len() == b.subschemas.len()
            };
            let detail = format!("/{keyword}");
            if old.len() == new.len() && old.iter().zip(&new).all(are_alike) {
                for (before, after) in old.iter().zip(new) {
                    self.subschemas(place, before, after, old.len() > 1);
                }
            } else if CONSTRAINTS.contains(&keyword) {
                let [was, is] = [old, new].map(|facets| {
                    let literals: Vec<_> = facets.iter().map(|facet| &*facet.literal).collect();
                    if literals.is_empty() { "none".to_owned() } else { literals.join(" and ") }
                });
                let change = format!("has a new `{keyword}`: it was {was} and is now {is}");
                self.report(rules::CONSTRAINT_CHANGED, place, &detail, &change);
            } else {
                let change = format!("has a change in `{keyword}`, which cannot be judged");
                self.report(rules::CHANGE_UNJUDGED, place, &detail, &change);
            }
        }
    }

    fn subschemas(
        &mut self,
        place: &Place<'a>,
        old: &Facet<'a>,
        new: &Facet<'a>,
        is_one_of_many: bool,
    ) {
        let place = match new.keyword {
            // These hold a map's values, where a change means what it does anywhere.
            "patternProperties" if is_one_of_many => {
                place.inside(&format!("{{{}}}", new.literal), &[])
            }
            "patternProperties" | "additionalProperties" => place.inside("{}", &[]),
            "propertyNames" => place.inside("{key}", &[]),
            keyword => place.under(keyword),
        };
        // The variants of a union share its facets.
        if !self
            .seen_facets
            .insert(([old, new].map(|facet| facet.subschemas.id), place.under.is_some()))
        {
            return;
        }
        let [old, new] = [old, new].map(|facet| {
            let mut subschemas = facet.subschemas.to_vec();
            if facet.keyword == "oneOf" {
                subschemas.sort_by_cached_key(|branch| self.prints.of(self.arena, branch));
            }
            subschemas
        });
        old.iter().zip(&new).for_each(|(old, new)| self.descend(place.clone(), old, new, false));
    }
}
