//! What is known of the record at one point of a flow.

use std::ops::Range;

use fixedbitset::FixedBitSet;

#[derive(Clone)]
pub(super) struct Facts {
    /// The fields that every path provides.
    always: FixedBitSet,
    /// The results whose lookup some path left by `failed`, with no node providing them since.
    via_failed: FixedBitSet,
    /// The definitions whose value some path brings here.
    reaching: FixedBitSet,
}

impl Facts {
    pub(super) fn new(fields: usize, definitions: usize) -> Self {
        Self {
            always: FixedBitSet::with_capacity(fields),
            via_failed: FixedBitSet::with_capacity(fields),
            reaching: FixedBitSet::with_capacity(definitions),
        }
    }

    pub(super) fn is_available(&self, field: usize) -> bool {
        self.always.contains(field)
    }

    pub(super) fn is_via_failed(&self, field: usize) -> bool {
        self.via_failed.contains(field)
    }

    /// Those of these definitions that reach here.
    pub(super) fn reaching(&self, among: &Range<usize>) -> impl Iterator<Item = usize> + use<'_> {
        // Of a field's many definitions, few usually reach one node, so they are passed over in
        // runs.
        const RUN: usize = 64;
        let end = among.end;
        let runs = among.clone().step_by(RUN).map(move |start| start..end.min(start + RUN));
        let runs = runs.filter(|run| self.reaching.contains_any_in_range(run.clone()));
        runs.flatten().filter(|&definition| self.reaching.contains(definition))
    }

    /// `definition` replaces every other in `of_field`.
    pub(super) fn provide(&mut self, field: usize, of_field: Range<usize>, definition: usize) {
        self.always.insert(field);
        self.via_failed.remove(field);
        self.reaching.remove_range(of_field);
        self.reaching.insert(definition);
    }

    pub(super) fn fail_to_provide(&mut self, field: usize) {
        self.via_failed.insert(field);
    }

    /// Adds another path, and says whether that changed anything.
    pub(super) fn join(&mut self, other: &Self) -> bool {
        let is_known = self.always.is_subset(&other.always)
            && other.via_failed.is_subset(&self.via_failed)
            && other.reaching.is_subset(&self.reaching);
        if !is_known {
            self.always.intersect_with(&other.always);
            self.via_failed.union_with(&other.via_failed);
            self.reaching.union_with(&other.reaching);
        }
        !is_known
    }
}
