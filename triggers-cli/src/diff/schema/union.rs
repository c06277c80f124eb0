//! `allOf`, `anyOf` and `oneOf`.

use std::collections::BTreeSet;

use super::arena::{Arena, BranchKey, Form, Hints, VariantId};
use super::list::List;
use super::number::canonical;
use super::pairing::hash;
use super::tags::Overlap;
use super::variant::{AllOf, Facet, Kind, Variant};

impl<'a> Arena<'a> {
    /// Halves the list, since adding one part at a time would copy the first part again and again.
    pub(super) fn all(&mut self, parts: &[Form<'a>]) -> Form<'a> {
        match parts {
            [] => self.anything(),
            [only] => only.clone(),
            _ => {
                let (left, right) = parts.split_at(parts.len() / 2);
                let (left, right) = (self.all(left), self.all(right));
                self.intersect(&left, &right)
            }
        }
    }

    pub(super) fn choice(&mut self, branches: &[AllOf], is_exclusive: bool) -> Form<'a> {
        let forms: Vec<_> = branches.iter().map(|branch| self.form(branch)).collect();
        let mut hints = forms.iter().map(|form| form.hints).fold(Hints::default(), Hints::or);
        let defaults = forms.iter().filter_map(|form| form.hints.default);
        let defaults: BTreeSet<_> = defaults.map(canonical).collect();
        if defaults.len() > 1 {
            hints.branch_defaults = Some(hash(defaults));
        }
        let is_large = |form: &Form<'a>| form.variants.len() > Kind::ALL.len();
        if !forms.iter().any(is_large) {
            return Form { variants: self.join(branches, &forms, is_exclusive), hints };
        }
        // Many fields may each be an optional of one large union.
        let key = |form: &Form<'a>| {
            if is_large(form) {
                BranchKey::Many(form.variants.id)
            } else {
                BranchKey::Few(form.variants.to_vec())
            }
        };
        let key = (forms.iter().map(key).collect(), is_exclusive);
        let variants = self
            .choices
            .get(&key)
            .cloned()
            .unwrap_or_else(|| self.join(branches, &forms, is_exclusive));
        self.choices.insert(key, variants.clone());
        Form { variants, hints }
    }

    /// If no value can fit two branches, a `oneOf` is an `anyOf`. Otherwise it is a facet as well.
    fn join(
        &mut self,
        branches: &[AllOf],
        forms: &[Form<'a>],
        is_exclusive: bool,
    ) -> List<VariantId> {
        if !self.spend(forms.iter().map(|form| form.variants.len()).sum()) {
            return self.anything().variants;
        }
        let mut variants: Vec<_> = forms
            .iter()
            .enumerate()
            .flat_map(|(branch, form)| form.variants.iter().map(move |&id| (branch, id)))
            .collect();
        for kind in Kind::ALL.into_iter().filter(|_| is_exclusive) {
            let members: Vec<_> = variants
                .iter()
                .map(|&(branch, id)| (branch, self.variant(id)))
                .filter(|(_, variant)| variant.kind == kind)
                .collect();
            let facet = match self.overlap(&members) {
                Overlap::None => continue,
                Overlap::AmongNamed(digest) => {
                    Facet { keyword: "oneOf", literal: digest, subschemas: List::default() }
                }
                Overlap::Unknown => {
                    let subschemas = self.lists.make(branches);
                    Facet { keyword: "oneOf", literal: String::new(), subschemas }
                }
            };
            for (_, id) in &mut variants {
                if self.variant(*id).kind == kind {
                    *id = self.add(self.variant(*id).with_facet(&facet)).unwrap_or(*id);
                }
            }
        }
        self.unite(variants.into_iter().map(|(_, id)| id).collect())
    }

    /// Joins plain lists of values into one, and drops each scalar that a wider one takes in. An
    /// object or an array is kept, since an SDK generates a type for it all the same.
    pub(super) fn unite(&mut self, mut ids: Vec<VariantId>) -> List<VariantId> {
        ids.sort_unstable_by_key(|&id| (self.variant(id).kind, id));
        ids.dedup();
        let members: Vec<_> = ids.iter().map(|&id| (id, self.variant(id))).collect();
        let mut united = Vec::new();
        for group in members.chunk_by(|(_, a), (_, b)| a.kind == b.kind) {
            let kind = group[0].1.kind;
            let widest = group.iter().find(|(_, it)| it.is_plain() && it.values.is_none());
            let mut lists = Vec::new();
            for (id, variant) in group {
                let is_covered = widest.is_some_and(|(widest_id, widest)| {
                    id != widest_id && (variant.is_integer || !widest.is_integer)
                });
                match &variant.values {
                    _ if is_covered && !matches!(kind, Kind::Array | Kind::Object) => {}
                    Some(values) if variant.is_plain() => lists.push((*id, values)),
                    _ => united.push(*id),
                }
            }
            if let [(first, _), _, ..] = lists[..] {
                let values = Some(lists.iter().flat_map(|(_, it)| it.iter().cloned()).collect());
                let origin = self.variant(first).origin;
                united.extend(self.add(Variant { kind, origin, values, ..Variant::default() }));
            } else {
                united.extend(lists.first().map(|(only, _)| only));
            }
        }
        self.lists.make(united)
    }
}
