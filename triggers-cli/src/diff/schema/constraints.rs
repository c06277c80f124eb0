//! The changes in what one variant asks: its values, its bounds and its facets.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::number::{Bound, Side};
use super::variant::{Facet, Variant};
use super::walk::{Place, Walk};
use crate::diff::rules;

/// Keywords that are well understood, though not ordered, so that a change in one is simply a change.
const CONSTRAINTS: [&str; 6] =
    ["pattern", "format", "multipleOf", "uniqueItems", "contentEncoding", "contentMediaType"];

impl<'a> Walk<'_, 'a> {
    pub(super) fn bounds(&mut self, place: &Place<'a>, old: &Variant<'a>, new: &Variant<'a>) {
        for side in Side::BOTH {
            let (keyword, [was, is]) = (
                new.kind.bound_keywords()[side as usize],
                [old, new].map(|variant| variant.bounds[side as usize]),
            );
            let show = |bound: Option<Bound>| {
                bound.map_or("none".to_owned(), |bound| {
                    format!(
                        "{}{}",
                        bound.limit,
                        if bound.is_exclusive { ", exclusive," } else { "" }
                    )
                })
            };
            if was != is {
                let effect = if side.tighter(was, is) == is {
                    "refuses what old writers send"
                } else {
                    "allows what old readers refuse"
                };
                self.report(
                    rules::CONSTRAINT_CHANGED,
                    place,
                    &format!("/{keyword}"),
                    format!(
                        "has a new `{keyword}` that {effect}: it was {} and is now {}",
                        show(was),
                        show(is).trim_end_matches(',')
                    ),
                );
            }
        }
    }

    pub(super) fn values(&mut self, place: &Place<'a>, old: &Variant<'a>, new: &Variant<'a>) {
        match (&old.values, &new.values) {
            (None, None) => {}
            (Some(_), None) => self.report(
                rules::CONSTRAINT_CHANGED,
                place,
                "/enum",
                format!("was one of a list of values, and is now any {}", new.type_name()),
            ),
            (None, Some(_)) => self.report(
                rules::CONSTRAINT_CHANGED,
                place,
                "/enum",
                format!("was any {}, and is now one of a list of values", old.type_name()),
            ),
            (Some(old), Some(new)) => {
                for (rule, values, verb) in [
                    (rules::ENUM_VALUE_REMOVED, old.difference(new), "lost"),
                    (rules::ENUM_VALUE_ADDED, new.difference(old), "gained"),
                ] {
                    values.for_each(|value| {
                        self.report(
                            rule,
                            place,
                            &format!("={}", value.trim_matches('"')),
                            format!("has {verb} the value {value}"),
                        )
                    });
                }
            }
        }
    }

    /// If the union around them `has_new_members`, that is all there is to say of its `oneOf`.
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
            let [old, new] = [old, new].map(|facets| {
                &facets[facets.partition_point(|facet| facet.keyword < keyword)
                    ..facets.partition_point(|facet| facet.keyword <= keyword)]
            });
            let outline = |facets: &[Facet<'a>]| {
                Vec::from_iter(
                    facets.iter().map(|facet| (facet.literal.clone(), facet.subschemas.len())),
                )
            };
            if outline(old) == outline(new) {
                old.iter().zip(new).for_each(|(old, new)| self.subschemas(place, old, new));
            } else if CONSTRAINTS.contains(&keyword) {
                let show = |facets: &[Facet<'a>]| {
                    facets
                        .iter()
                        .map(|facet| facet.literal.clone())
                        .reduce(|a, b| format!("{a} and {b}"))
                        .unwrap_or("none".to_owned())
                };
                self.report(
                    rules::CONSTRAINT_CHANGED,
                    place,
                    &format!("/{keyword}"),
                    format!("has a new `{keyword}`: it was {} and is now {}", show(old), show(new)),
                );
            } else {
                self.report(
                    rules::CHANGE_UNJUDGED,
                    place,
                    &format!("/{keyword}"),
                    format!("has a change in `{keyword}`, which cannot be judged"),
                );
            }
        }
    }

    fn subschemas(&mut self, place: &Place<'a>, old: &Facet<'a>, new: &Facet<'a>) {
        let place = match new.keyword {
            // These hold a map's values, where a change means what it does anywhere.
            "patternProperties" | "additionalProperties" => place.join("{}", &[]),
            "propertyNames" => place.join("{key}", &[]),
            keyword => place.under(keyword),
        };
        // The variants of a union share its facets.
        if !self
            .seen_facets
            .insert(([old, new].map(|facet| Rc::as_ptr(&facet.subschemas)), place.under.is_some()))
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
