//! Walks two normal forms together, nearest places first.

use std::borrow::Cow;
use std::collections::VecDeque;

use foldhash::HashSet;

use super::arena::{Arena, VariantId};
use super::list::ListId;
use super::pairing::Fingerprints;
use super::variant::{AllOf, Kind, NodeId, Variant};
use crate::diff::change::{Change, digest};
use crate::diff::rules::{self, Rule};
use crate::files::ValueId;

/// References can make a path very long. Past this length, its start is replaced by a hash.
const MAX_PATH_BYTES: usize = 300;

#[derive(Clone)]
pub(super) struct Place<'a> {
    path: String,
    /// The nearest subschema on the new side.
    node: NodeId,
    /// Under a keyword such as `not`, even a new optional field cannot be judged.
    pub(super) under: Option<&'a str>,
    /// Whether it is a whole message, and not a field or an item of one.
    pub(super) is_top: bool,
}

impl<'a> Place<'a> {
    pub(super) fn under(&self, keyword: &'a str) -> Self {
        Self { under: self.under.or(Some(keyword)), ..self.clone() }
    }

    pub(super) fn field(&self, name: &str, object: &Variant<'a>) -> Self {
        self.inside(&format!(".{}", quoted(name)), object.fields.get(name).map_or(&[], |it| it))
    }

    pub(super) fn inside(&self, step: &str, nearest: &[NodeId]) -> Self {
        Self { is_top: false, ..self.join(step, nearest) }
    }

    pub(super) fn join(&self, step: &str, nearest: &[NodeId]) -> Self {
        let mut path = self.path.clone();
        if self.under.is_none() {
            path += step;
        }
        if path.len() > MAX_PATH_BYTES {
            let (start, tail) =
                path.split_at(path.ceil_char_boundary(path.len() - MAX_PATH_BYTES / 2));
            path = format!("{}..{tail}", digest(start));
        }
        Self { path, node: nearest.first().copied().unwrap_or(self.node), ..*self }
    }
}

/// A name as a step of a place. It is quoted if it could be taken for several steps.
pub(super) fn quoted(name: &str) -> Cow<'_, str> {
    let is_plain = !matches!(name, "" | "$")
        && name.trim() == name
        && !name.contains(['.', '/', '[', '(', '{', '=', '"']);
    if is_plain { name.into() } else { format!("{name:?}").into() }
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
    seen_unions: HashSet<([ListId; 2], bool)>,
    /// A shared definition is compared, and reported, at the first place that reaches it.
    pub(super) seen_variants: HashSet<(VariantId, VariantId, bool)>,
    pub(super) seen_facets: HashSet<([ListId; 2], bool)>,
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

    pub fn start_at(&mut self, path: &str, old: NodeId, new: NodeId) {
        let place = Place { path: path.to_owned(), node: new, under: None, is_top: true };
        self.descend(place, &[old], &[new], true);
    }

    /// Compares all that the starts so far lead to.
    pub fn run(&mut self) -> Vec<Change> {
        while let Some(Step { place, old, new, has_default }) = self.steps.pop_front() {
            let (old, new) = (self.arena.form(&old), self.arena.form(&new));
            self.openapi(&place, &old, &new);
            if has_default {
                self.defaults(&place, &old, &new);
            }
            let size = old.variants.len() + new.variants.len();
            let unions = ([old.variants.id, new.variants.id], place.under.is_some());
            if size > 2 * Kind::ALL.len() && !self.seen_unions.insert(unions) {
                continue;
            }
            if !self.arena.spend(4 + size) {
                break;
            }
            self.unions(&place, &old, &new);
        }
        std::mem::take(&mut self.changes)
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

    /// `detail` tells apart several changes at one place, and `change` follows the place's name.
    pub(super) fn report(&mut self, rule: Rule, place: &Place<'a>, detail: &str, change: &str) {
        let (path, at) = (&place.path, Some(ValueId::of(self.arena.value(place.node))));
        self.changes.push(match place.under {
            None => Change {
                rule,
                place: format!("{path}{detail}"),
                message: format!("{path} {change}"),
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
}
