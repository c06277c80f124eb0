//! `allOf`, `anyOf` and `oneOf`.

use std::rc::Rc;

use super::arena::{Arena, Form, VariantId};
use super::tags::Overlap;
use super::variant::{AllOf, Facet, Kind, Variant};

impl<'a> Arena<'a> {
    /// Halves the list, since adding one part at a time would copy the first for each of the others.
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
        let default = forms.iter().find_map(|form| form.default);
        let is_large = |form: &Form<'a>| form.variants.len() > Kind::ALL.len();
        if !forms.iter().any(is_large) {
            return Form { variants: self.join(branches, &forms, is_exclusive), default };
        }
        // Many fields may each be an optional of one large union.
        let key = |form: &Form<'a>| {
            if is_large(form) {
                Err(Rc::as_ptr(&form.variants))
            } else {
                Ok(Rc::clone(&form.variants))
            }
        };
        let key = (forms.iter().map(key).collect(), is_exclusive);
        let variants = self
            .choices
            .get(&key)
            .cloned()
            .unwrap_or_else(|| self.join(branches, &forms, is_exclusive));
        self.choices.insert(key, Rc::clone(&variants));
        Form { variants, default }
    }

    /// A `oneOf` is an `anyOf` where no value can fit two branches. Where one might, it is a facet too.
    fn join(
        &mut self,
        branches: &[AllOf],
        forms: &[Form<'a>],
        is_exclusive: bool,
    ) -> Rc<[VariantId]> {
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
                    Facet { keyword: "oneOf", literal: digest, subschemas: [].into() }
                }
                Overlap::Unknown => {
                    Facet { keyword: "oneOf", literal: String::new(), subschemas: branches.into() }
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

    /// Joins plain lists of values into one, and drops each variant that a wider one takes in.
    pub(super) fn unite(&mut self, mut ids: Vec<VariantId>) -> Rc<[VariantId]> {
        ids.sort_unstable_by_key(|&id| (self.variant(id).kind, id));
        ids.dedup();
        if ids.iter().map(|&id| self.variant(id).kind).is_sorted_by(|a, b| a < b) {
            return ids.into();
        }
        let mut united = Vec::new();
        for kind in Kind::ALL {
            let mut group: Vec<_> = ids
                .iter()
                .map(|&id| (id, self.variant(id)))
                .filter(|(_, variant)| variant.kind == kind)
                .collect();
            if let Some((widest, is_integer)) = group
                .iter()
                .find(|(_, variant)| variant.is_plain() && variant.values.is_none())
                .map(|(id, variant)| (*id, variant.is_integer))
            {
                group.retain(|(id, variant)| *id == widest || (is_integer && !variant.is_integer));
            }
            let (lists, others): (Vec<_>, Vec<_>) = group
                .into_iter()
                .partition(|(_, variant)| variant.is_plain() && variant.values.is_some());
            united.extend(others.iter().map(|(id, _)| id));
            united.extend(match &lists[..] {
                [] => None,
                [(only, _)] => Some(*only),
                [(_, first), ..] => {
                    let values = lists
                        .iter()
                        .filter_map(|(_, list)| list.values.as_ref())
                        .flatten()
                        .cloned()
                        .collect();
                    self.add(Variant {
                        kind,
                        origin: first.origin,
                        values: Some(values),
                        ..Variant::default()
                    })
                }
            });
        }
        united.into()
    }
}
