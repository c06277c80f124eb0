//! What tells the members of a union apart.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use serde_json::Value;

use super::arena::Arena;
use super::number::canonical;
use super::variant::{NodeId, Variant};

/// A variant, and the number of the branch that it is from.
type Member<'a> = (usize, Rc<Variant<'a>>);

/// Whether one value can fit two branches.
pub enum Overlap {
    None,
    /// It can, but each branch is one variant with a name of its own, so comparing the variants
    /// compares the branches. This is a digest of the names.
    AmongNamed(String),
    Unknown,
}

impl<'a> Arena<'a> {
    pub(super) fn overlap(&mut self, members: &[Member<'a>]) -> Overlap {
        let Some((first_branch, first)) = members.first() else { return Overlap::None };
        if members.iter().all(|(branch, _)| branch == first_branch)
            || own_claims(members, |variant| variant.values.clone()).is_some()
        {
            return Overlap::None;
        }
        // Pydantic's discriminated unions, and serde's internally and adjacently tagged enums.
        let mut names = None;
        for tag in first.fields.keys() {
            match own_claims(members, |variant| self.tag_values(variant, tag)) {
                Some(_) if members.iter().all(|(_, variant)| variant.required.contains(tag)) => {
                    return Overlap::None;
                }
                claims => names = names.or(claims),
            }
        }
        // serde's externally tagged enums, which are open when flattened.
        let mut uses = HashMap::new();
        members
            .iter()
            .flat_map(|(_, variant)| variant.fields.keys())
            .for_each(|name| *uses.entry(*name).or_insert(0) += 1);
        let own_key = |variant: &Variant<'a>| {
            Some(
                [variant
                    .required
                    .iter()
                    .find(|name| variant.fields.contains_key(*name) && uses[*name] == 1)?
                    .to_string()]
                .into(),
            )
        };
        let is_closed = |(_, variant): &Member<'a>| {
            variant.facets.is_empty() && variant.rest.iter().any(|&node| self.value(node) == false)
        };
        match own_claims(members, own_key) {
            Some(_) if members.iter().all(is_closed) => Overlap::None,
            keys => match names.or(keys).filter(|_| members.is_sorted_by(|a, b| a.0 < b.0)) {
                Some(names) => Overlap::AmongNamed(
                    BuildHasherDefault::<DefaultHasher>::new().hash_one(names).to_string(),
                ),
                None => Overlap::Unknown,
            },
        }
    }

    /// A set that holds every value that a field may have. It works on keywords, because for a
    /// recursive union the field's normal form may be the very one that is being made.
    pub(super) fn tag_values(
        &mut self,
        variant: &Variant<'a>,
        name: &str,
    ) -> Option<BTreeSet<String>> {
        variant.fields.get(name)?.iter().find_map(|&node| self.listed_values(node))
    }

    fn listed_values(&mut self, mut node: NodeId) -> Option<BTreeSet<String>> {
        const HOPS: usize = 8;
        for _ in 0..HOPS {
            if let Some(only) = self.keyword(node, "const") {
                return Some([canonical(only)].into());
            }
            if let Some(Value::Array(values)) = self.keyword(node, "enum") {
                return Some(values.iter().map(canonical).collect());
            }
            node = match self.keyword(node, "allOf").and_then(|parts| parts.get(0)) {
                Some(part) => self.child(node, part),
                None => self.target(node, "$ref")?,
            };
        }
        None
    }

    /// Those of the fields with these `names` that have one value.
    pub(super) fn tags(
        &mut self,
        variant: &Variant<'a>,
        names: impl IntoIterator<Item = &'a str>,
    ) -> BTreeMap<&'a str, String> {
        let only =
            |values: BTreeSet<String>| (values.len() == 1).then(|| values.into_iter().collect());
        names
            .into_iter()
            .filter_map(|name| Some((name, only(self.tag_values(variant, name)?)?)))
            .collect()
    }
}

/// The values that the members claim, if each claims some and no two branches claim one.
fn own_claims<'a>(
    members: &[Member<'a>],
    mut claims: impl FnMut(&Variant<'a>) -> Option<BTreeSet<String>>,
) -> Option<BTreeSet<String>> {
    let mut owners = BTreeMap::new();
    for (branch, variant) in members {
        for claim in claims(variant)? {
            if *owners.entry(claim).or_insert(branch) != branch {
                return None;
            }
        }
    }
    Some(owners.into_keys().collect())
}
