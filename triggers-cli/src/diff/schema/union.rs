//! `anyOf` and `oneOf`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::Value;

use super::arena::{Arena, Form, VariantId};
use super::number::canonical;
use super::variant::{AllOf, Facet, Kind, NodeId, Variant};

/// A variant, and the number of the branch that it is from.
type Member<'a> = (usize, Rc<Variant<'a>>);

impl<'a> Arena<'a> {
    /// A `oneOf` is an `anyOf` where no value can fit two branches. Where one might, it is a facet too.
    pub(super) fn choice(&mut self, branches: &[AllOf], is_exclusive: bool) -> Form<'a> {
        let forms: Vec<_> = branches.iter().map(|branch| self.form(branch)).collect();
        let mut variants: Vec<_> = forms
            .iter()
            .enumerate()
            .flat_map(|(branch, form)| form.variants.iter().map(move |&id| (branch, id)))
            .collect();
        if !self.spend(variants.len()) {
            return self.anything();
        }
        let facet = Facet { keyword: "oneOf", literal: String::new(), subschemas: branches.into() };
        for kind in Kind::ALL.into_iter().filter(|_| is_exclusive) {
            let members: Vec<_> = variants
                .iter()
                .map(|&(branch, id)| (branch, self.variant(id)))
                .filter(|(_, variant)| variant.kind == kind)
                .collect();
            if !self.are_apart(&members) {
                for (_, id) in &mut variants {
                    let mut variant = (*self.variant(*id)).clone();
                    variant.facets.push(facet.clone());
                    *id = Some(variant)
                        .filter(|variant| variant.kind == kind)
                        .and_then(|variant| self.add(variant))
                        .unwrap_or(*id);
                }
            }
        }
        Form {
            variants: self.unite(variants.into_iter().map(|(_, id)| id).collect()),
            default: forms.iter().find_map(|form| form.default),
        }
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

    /// Whether it can be shown that no value fits two branches.
    fn are_apart(&mut self, members: &[Member<'a>]) -> bool {
        let Some((first_branch, first)) = members.first() else { return true };
        members.iter().all(|(branch, _)| branch == first_branch)
            || have_own_claims(members, |variant| variant.values.clone())
            // Pydantic's discriminated unions, and serde's internally and adjacently tagged enums.
            || first.required.iter().any(|tag| have_own_claims(members, |variant| self.tag_values(variant, tag)))
            || self.have_own_keys(members)
    }

    /// serde's externally tagged enums: each is closed, and needs a key that no other has.
    fn have_own_keys(&self, members: &[Member<'a>]) -> bool {
        let mut uses = HashMap::new();
        members
            .iter()
            .flat_map(|(_, variant)| variant.fields.keys())
            .for_each(|name| *uses.entry(*name).or_insert(0) += 1);
        members.iter().all(|(_, variant)| {
            let is_closed = variant.facets.is_empty()
                && variant.rest.iter().any(|&node| self.value(node) == false);
            is_closed
                && variant
                    .required
                    .iter()
                    .any(|name| variant.fields.contains_key(name) && uses[name] == 1)
        })
    }

    /// At least the values that a required field may have. It takes no normal form, which for a
    /// recursive union would be the one that is being made.
    fn tag_values(&mut self, variant: &Variant<'a>, name: &str) -> Option<BTreeSet<String>> {
        const HOPS: usize = 8;
        let field = variant.fields.get(name).filter(|_| variant.required.contains(name))?;
        field.iter().find_map(|&start| {
            let mut node: NodeId = start;
            for _ in 0..HOPS {
                let schema = self.value(node);
                node = match (schema.get("const"), &schema["enum"], schema["allOf"].get(0)) {
                    _ if self.is_legacy(node) && schema.get("$ref").is_some() => {
                        self.target(node)?
                    }
                    (Some(only), ..) => return Some([canonical(only)].into()),
                    (_, Value::Array(values), _) => {
                        return Some(values.iter().map(canonical).collect());
                    }
                    (.., Some(part)) => self.child(node, part),
                    _ => self.target(node)?,
                };
            }
            None
        })
    }

    /// The required fields that have one value, by which a member of a union is known.
    pub(super) fn tags(&mut self, variant: &Variant<'a>) -> BTreeMap<&'a str, String> {
        let only =
            |values: BTreeSet<String>| (values.len() == 1).then(|| values.into_iter().collect());
        variant
            .required
            .iter()
            .filter_map(|&name| Some((name, only(self.tag_values(variant, name)?)?)))
            .collect()
    }
}

/// Whether every member claims some values, and no value is claimed by two branches.
fn have_own_claims<'a>(
    members: &[Member<'a>],
    mut claims: impl FnMut(&Variant<'a>) -> Option<BTreeSet<String>>,
) -> bool {
    let mut owners = HashMap::new();
    members.iter().all(|(branch, variant)| {
        claims(variant).is_some_and(|claims| {
            claims.into_iter().all(|claim| *owners.entry(claim).or_insert(branch) == branch)
        })
    })
}
