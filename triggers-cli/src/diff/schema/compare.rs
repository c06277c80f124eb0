//! Walks two normal forms together, nearest places first.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use foldhash::HashSet;

use super::arena::{Arena, Form, VariantId};
use super::number::{Bound, Side, canonical};
use super::pairing::{self, Fingerprints};
use super::variant::{AllOf, Facet, Kind, NodeId, Variant};
use crate::diff::change::Change;
use crate::diff::rules::{self, Rule};

/// Through references a path has no end, so only its tail is kept.
const MAX_PATH_BYTES: usize = 300;

/// Keywords that are well understood, though not ordered, so that a change in one is simply a change.
const CONSTRAINTS: [&str; 6] =
    ["pattern", "format", "multipleOf", "uniqueItems", "contentEncoding", "contentMediaType"];

#[derive(Clone)]
pub(super) struct Place<'a> {
    path: String,
    /// The nearest subschema on the new side.
    node: NodeId,
    /// Under a keyword such as `not`, even a new optional field cannot be judged.
    under: Option<&'a str>,
}

impl Place<'_> {
    pub(super) fn join(&self, step: &str, nearest: &[NodeId]) -> Self {
        let mut path =
            if self.under.is_some() { self.path.clone() } else { format!("{}{step}", self.path) };
        if path.len() > MAX_PATH_BYTES {
            path.replace_range(..path.ceil_char_boundary(path.len() - MAX_PATH_BYTES), "..");
        }
        Self { path, node: nearest.first().copied().unwrap_or(self.node), under: self.under }
    }
}

struct Step<'a> {
    place: Place<'a>,
    old: AllOf,
    new: AllOf,
    /// The default of a required field is never used.
    has_default: bool,
}

pub(super) struct Walk<'w, 'a> {
    pub(super) arena: &'w mut Arena<'a>,
    pub(super) prints: Fingerprints,
    steps: VecDeque<Step<'a>>,
    /// A shared definition is compared, and reported, at the first place that reaches it.
    seen_unions: HashSet<(Vec<VariantId>, Vec<VariantId>, bool)>,
    seen_variants: HashSet<(VariantId, VariantId, bool)>,
    seen_facets: HashSet<([*const [AllOf]; 2], bool)>,
    changes: Vec<Change>,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(arena: &'w mut Arena<'a>) -> Self {
        Self {
            arena,
            prints: Fingerprints::default(),
            steps: VecDeque::new(),
            seen_unions: HashSet::default(),
            seen_variants: HashSet::default(),
            seen_facets: HashSet::default(),
            changes: Vec::new(),
        }
    }

    pub fn compare(&mut self, path: &str, old: NodeId, new: NodeId) {
        self.descend(Place { path: path.to_owned(), node: new, under: None }, &[old], &[new], true);
    }

    pub fn finish(mut self) -> Vec<Change> {
        while let Some(Step { place, old, new, has_default }) = self.steps.pop_front() {
            let (old, new) = (self.arena.form(&old), self.arena.form(&new));
            if !self.arena.spend(4 + old.variants.len() + new.variants.len()) {
                break;
            }
            if has_default {
                self.defaults(&place, &old, &new);
            }
            self.unions(&place, &old, &new);
        }
        self.changes
    }

    pub(super) fn descend(
        &mut self,
        place: Place<'a>,
        old: &[NodeId],
        new: &[NodeId],
        has_default: bool,
    ) {
        if !(old.is_empty() && new.is_empty()) {
            self.steps.push_back(Step { place, old: old.to_vec(), new: new.to_vec(), has_default });
        }
    }

    /// `detail` tells apart several changes at one place, and `predicate` follows the place's name.
    pub(super) fn report(
        &mut self,
        rule: Rule,
        place: &Place<'a>,
        detail: &str,
        predicate: String,
    ) {
        let (path, at) = (&place.path, Some(std::ptr::from_ref(self.arena.value(place.node))));
        self.changes.push(match place.under {
            None => Change {
                rule,
                place: format!("{path}{detail}"),
                message: format!("{path} {predicate}"),
                at,
            },
            Some(keyword) => Change {
                rule: rules::CHANGE_UNJUDGED,
                place: format!("{path}/{keyword}"),
                message: format!("{path} has a change under `{keyword}`, which cannot be judged"),
                at,
            },
        });
    }

    fn defaults(&mut self, place: &Place<'a>, old: &Form<'a>, new: &Form<'a>) {
        // Generators differ on whether to spell out that an absent value is null.
        let [old, new] = [old, new].map(|form| {
            form.default.filter(|value| !value.is_null()).map_or("none".to_owned(), canonical)
        });
        if old != new {
            self.report(
                rules::DEFAULT_CHANGED,
                place,
                "",
                format!("has a new default: it was {old} and is now {new}"),
            );
        }
    }

    fn unions(&mut self, place: &Place<'a>, old: &Form<'a>, new: &Form<'a>) {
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
            let is_union = old.len() > 1 || new.len() > 1;
            if old.is_empty()
                || new.is_empty()
                || old == new
                || (is_union
                    && !self.seen_unions.insert((old.clone(), new.clone(), place.under.is_some())))
            {
                continue;
            }
            let pairing = self.prints.pair(self.arena, &old, &new);
            let name = |arena: &mut Arena<'a>, id| {
                format!(
                    "({})",
                    pairing::name(arena, id)
                        .unwrap_or_else(|| arena.variant(id).type_name().to_owned())
                )
            };
            for (rule, ids, verb) in [
                (rules::VARIANT_REMOVED, pairing.removed, "lost"),
                (rules::VARIANT_ADDED, pairing.added, "gained"),
            ] {
                for id in ids {
                    let name = name(self.arena, id);
                    self.report(rule, place, &name, format!("has {verb} the variant {name}"));
                }
            }
            for (old, new) in pairing.pairs {
                let step = if is_union { name(self.arena, new) } else { String::new() };
                let variant = self.arena.variant(new);
                // The whole of a kind is shared by unrelated places, which must each be told.
                let is_new = self.seen_variants.insert((old, new, place.under.is_some()))
                    || (old.min(new) < Kind::ALL.len()
                        && !matches!(kind, Kind::Array | Kind::Object));
                if is_new {
                    self.variants(
                        &place.join(&step, variant.origin.as_slice()),
                        &self.arena.variant(old),
                        &variant,
                        is_union,
                    );
                }
            }
        }
    }

    fn type_names(&self, form: &Form<'a>) -> BTreeSet<&'static str> {
        let mut names: BTreeSet<_> =
            form.variants.iter().map(|&id| self.arena.variant(id).type_name()).collect();
        if names.contains("number") {
            names.remove("integer");
        }
        names
    }

    fn variants(
        &mut self,
        place: &Place<'a>,
        old: &Variant<'a>,
        new: &Variant<'a>,
        is_in_union: bool,
    ) {
        self.arena.spend(old.size() + new.size());
        if is_in_union && old.is_integer != new.is_integer {
            self.report(
                rules::TYPE_CHANGED,
                place,
                "",
                format!("was {} and is now {}", old.type_name(), new.type_name()),
            );
        }
        self.values(place, old, new);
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
        self.facets(place, &old.facets, &new.facets);
        match new.kind {
            Kind::Object => self.objects(place, old, new),
            Kind::Array => {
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
            _ => {}
        }
    }

    fn values(&mut self, place: &Place<'a>, old: &Variant<'a>, new: &Variant<'a>) {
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

    fn facets(&mut self, place: &Place<'a>, old: &[Facet<'a>], new: &[Facet<'a>]) {
        for keyword in BTreeSet::from_iter(old.iter().chain(new).map(|facet| facet.keyword)) {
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
            keyword => Place { under: place.under.or(Some(keyword)), ..place.clone() },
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
