//! Whether one member of a union takes every value that another does.

use super::arena::{Arena, VariantId};
use super::number::Side;
use super::variant::NodeId;

/// Past this depth we assume "not covered", which at worst reports a harmless change.
const DEPTH: u8 = 4;

impl Arena<'_> {
    /// Whether `member` adds no value to a union that has the `others`.
    pub(super) fn is_covered(&mut self, member: VariantId, others: &[VariantId]) -> bool {
        // In a `oneOf`, a second branch that fits takes values away.
        self.variant(member).facets.iter().all(|facet| facet.keyword != "oneOf")
            && others.iter().any(|&other| self.covers(other, member, DEPTH))
    }

    /// Whether an SDK would generate a type for it, or for its items.
    pub(super) fn is_model(&mut self, id: VariantId, depth: u8) -> bool {
        let variant = self.variant(id);
        if !variant.fields.is_empty() || depth == DEPTH {
            return true;
        }
        let inside = variant.prefix.iter().chain([&variant.rest]).filter(|all| !all.is_empty());
        let inside: Vec<_> = inside.flat_map(|all| self.form(all).variants.to_vec()).collect();
        inside.into_iter().any(|item| !self.spend(1) || self.is_model(item, depth + 1))
    }

    fn covers(&mut self, wide: VariantId, narrow: VariantId, depth: u8) -> bool {
        let (wide, narrow) = (self.variant(wide), self.variant(narrow));
        let has_its_values = match (&wide.values, &narrow.values) {
            (Some(wide), Some(narrow)) => narrow.is_subset(wide),
            (wide, _) => wide.is_none(),
        };
        let has_its_bound = |side: Side| {
            let [wide, narrow] = [&wide, &narrow].map(|variant| variant.bounds[side as usize]);
            side.tighter(wide, narrow) == narrow
        };
        let mut names = wide.fields.keys().chain(narrow.fields.keys());
        let mut items = 0..wide.prefix.len().max(narrow.prefix.len());
        self.spend(1)
            && wide.kind == narrow.kind
            && wide.facets.is_empty()
            && (narrow.is_integer || !wide.is_integer)
            && has_its_values
            && Side::BOTH.into_iter().all(has_its_bound)
            && wide.required.is_subset(&narrow.required)
            && names.all(|name| self.takes_all(wide.field(name), narrow.field(name), depth))
            && items.all(|index| self.takes_all(wide.item(index), narrow.item(index), depth))
            && self.takes_all(&wide.rest, &narrow.rest, depth)
    }

    fn takes_all(&mut self, wide: &[NodeId], narrow: &[NodeId], depth: u8) -> bool {
        let (Some(depth), false) = (depth.checked_sub(1), wide.is_empty()) else {
            return wide.is_empty();
        };
        let (wide, narrow) = (self.form(wide).variants, self.form(narrow).variants);
        narrow.iter().all(|&narrow| wide.iter().any(|&wide| self.covers(wide, narrow, depth)))
    }
}
