//! Finds which member of an old union has become which of the new.
//!
//! This is a guess. Each pair is then compared in full, so a wrong one can only show more changes.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::arena::{Arena, VariantId};
use super::variant::{Kind, NodeId};

const FINGERPRINT_DEPTH: u8 = 4;

#[derive(Default)]
pub struct Pairing {
    pub pairs: Vec<(VariantId, VariantId)>,
    pub removed: Vec<VariantId>,
    pub added: Vec<VariantId>,
}

#[derive(Default)]
pub struct Fingerprints(foldhash::HashMap<(VariantId, u8), u64>);

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Fingerprints {
    /// The same for equivalent schemas, and seldom for others.
    pub fn of(&mut self, arena: &mut Arena<'_>, all: &[NodeId]) -> u64 {
        self.schema(arena, all, FINGERPRINT_DEPTH)
    }

    fn schema(&mut self, arena: &mut Arena<'_>, all: &[NodeId], depth: u8) -> u64 {
        let variants = arena.form(all).variants;
        let mut prints: Vec<_> =
            variants.iter().map(|&id| self.variant(arena, id, depth)).collect();
        prints.sort_unstable();
        prints.dedup();
        hash(prints)
    }

    fn variant(&mut self, arena: &mut Arena<'_>, id: VariantId, depth: u8) -> u64 {
        if let Some(&known) = self.0.get(&(id, depth)) {
            return known;
        }
        let variant = arena.variant(id);
        let has_children = depth > 0
            && matches!(variant.kind, Kind::Array | Kind::Object)
            && arena.spend(variant.size());
        let children = variant
            .fields
            .values()
            .chain(&variant.prefix)
            .chain([&variant.rest])
            .filter(|_| has_children);
        let children: Vec<_> = children.map(|child| self.schema(arena, child, depth - 1)).collect();
        let bounds = variant
            .bounds
            .map(|bound| bound.map(|bound| (bound.limit.to_string(), bound.is_exclusive)));
        let facets: Vec<_> = variant.facets.iter().map(|facet| facet.label()).collect();
        let print = hash((
            variant.type_name(),
            &variant.values,
            bounds,
            variant.field_names(),
            &variant.required,
            facets,
            children,
        ));
        self.0.insert((id, depth), print);
        print
    }

    pub fn pair(&mut self, arena: &mut Arena<'_>, old: &[VariantId], new: &[VariantId]) -> Pairing {
        if let ([old], [new]) = (old, new) {
            return Pairing { pairs: vec![(*old, *new)], ..Pairing::default() };
        }
        let mut pairing = Pairing { pairs: Vec::new(), removed: old.to_vec(), added: new.to_vec() };
        // Most unions are tagged, and tags cost far less than fingerprints.
        let tags: Vec<Vec<_>> = [old, new]
            .iter()
            .map(|side| side.iter().map(|&id| required_tags(arena, id)).collect())
            .collect();
        if tags[0] == tags[1] && tags[0].iter().collect::<HashSet<_>>().len() == old.len() {
            return Pairing {
                pairs: old.iter().copied().zip(new.iter().copied()).collect(),
                ..Pairing::default()
            };
        }
        let mut print = |id| self.variant(arena, id, FINGERPRINT_DEPTH);
        pairing.pair_by(|id| Some(print(id)));
        // A union may list one schema twice. The second is paired as the first was.
        let twins: HashMap<_, _> =
            pairing.pairs.iter().map(|&pair| (print(pair.0), pair)).collect();
        for id in std::mem::take(&mut pairing.removed) {
            match twins.get(&print(id)) {
                Some(&(_, new)) => pairing.pairs.push((id, new)),
                None => pairing.removed.push(id),
            }
        }
        for id in std::mem::take(&mut pairing.added) {
            match twins.get(&print(id)) {
                Some(&(old, _)) => pairing.pairs.push((old, id)),
                None => pairing.added.push(id),
            }
        }

        pairing.pair_by(|id| name(arena, id));
        // Members with different tags are not paired here, even if their titles or fields match.
        pairing.pair_by(|id| Some((required_tags(arena, id), title(arena, id)?)));
        pairing.pair_by(|id| Some((all_tags(arena, id), arena.variant(id).field_names())));
        if let ([old], [new]) = (&pairing.removed[..], &pairing.added[..])
            && all_tags(arena, *old) == all_tags(arena, *new)
        {
            pairing.pair_by(|_| Some(()));
        }
        pairing
    }
}

impl Pairing {
    fn pair_by<K: Hash + Eq>(&mut self, mut key: impl FnMut(VariantId) -> Option<K>) {
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        for (index, &id) in self.added.iter().enumerate() {
            waiting.entry(key(id)).or_default().push_back(index);
        }
        waiting.remove(&None);
        let mut is_taken = vec![false; self.added.len()];
        self.removed.retain(|&id| {
            let Some(index) = waiting.get_mut(&key(id)).and_then(VecDeque::pop_front) else {
                return true;
            };
            is_taken[index] = true;
            self.pairs.push((id, self.added[index]));
            false
        });
        let mut is_taken = is_taken.into_iter();
        self.added.retain(|_| is_taken.next() == Some(false));
    }
}

fn required_tags<'a>(arena: &mut Arena<'a>, id: VariantId) -> BTreeMap<&'a str, String> {
    let variant = arena.variant(id);
    arena.tags(&variant, variant.required.iter().copied())
}

fn all_tags<'a>(arena: &mut Arena<'a>, id: VariantId) -> BTreeMap<&'a str, String> {
    let variant = arena.variant(id);
    arena.tags(&variant, variant.fields.keys().copied())
}

fn title(arena: &Arena<'_>, id: VariantId) -> Option<String> {
    Some(arena.value(arena.variant(id).origin?)["title"].as_str()?.to_owned())
}

/// What a member of a union is called: by its tags, its title, its required keys or its items.
pub fn name(arena: &mut Arena<'_>, id: VariantId) -> Option<String> {
    let variant = arena.variant(id);
    let tags = Some(required_tags(arena, id))
        .filter(|tags| !tags.is_empty())
        .unwrap_or_else(|| all_tags(arena, id));
    let tags: Vec<_> = tags.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let item = arena.form(&variant.rest).variants.first().and_then(|&item| title(arena, item));
    let names = [
        Some(tags.join(",")),
        title(arena, id),
        Some(Vec::from_iter(variant.required.iter().copied()).join(",")),
        item.map(|item| format!("[{item}]")),
    ];
    names.into_iter().flatten().find(|name| !name.is_empty())
}
