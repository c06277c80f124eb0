//! What is known of the record at one point of a flow.

use super::bits::{Bits, Merge};
use crate::cel::Types;

#[derive(Clone)]
pub(super) struct Facts {
    /// A bit for each field: every path provides it.
    always: Bits,
    /// One 64-bit word for each field, so that joining two paths is a bitwise "or".
    ///
    /// From the lowest bit, a word has the field's [`Types`], [`VIA_FAILED`], the number of the
    /// node that provides it, and that number with its bits flipped. Those two numbers share no bit
    /// until a path with another provider is joined, and that is how several providers are
    /// detected.
    sometimes: Bits,
}

/// Some path left this field's lookup by `failed`, and nothing has provided the field since.
const VIA_FAILED: u64 = 0x80;
const NODE_BITS: u32 = 28;
const NODE_MASK: u64 = (1 << NODE_BITS) - 1;

/// The nodes whose value of a field can reach one point.
pub(super) enum Providers {
    None,
    One(usize),
    Several,
}

impl Facts {
    pub(super) fn new(fields: usize) -> Self {
        Self { always: Bits::new(fields.div_ceil(64)), sometimes: Bits::new(fields) }
    }

    pub(super) fn is_available(&self, field: usize) -> bool {
        self.always.word(field / 64) >> (field % 64) & 1 == 1
    }

    pub(super) fn types(&self, field: usize) -> Types {
        Types(self.sometimes.word(field) as u8 & Types::ALL.0)
    }

    pub(super) fn is_via_failed(&self, field: usize) -> bool {
        self.sometimes.word(field) & VIA_FAILED != 0
    }

    pub(super) fn providers(&self, field: usize) -> Providers {
        let word = self.sometimes.word(field) >> u8::BITS;
        match (word & NODE_MASK, word >> NODE_BITS) {
            (0, 0) => Providers::None,
            (node, complement) if node & complement == 0 => Providers::One(node as usize),
            _ => Providers::Several,
        }
    }

    pub(super) fn provide(&mut self, field: usize, types: Types, node: usize) {
        let provider = node as u64 | (!node as u64 & NODE_MASK) << NODE_BITS;
        self.always.update_word(field / 64, |word| word | 1 << (field % 64));
        self.sometimes.update_word(field, |_| u64::from(types.0) | provider << u8::BITS);
    }

    pub(super) fn fail_to_provide(&mut self, field: usize) {
        self.sometimes.update_word(field, |word| word | VIA_FAILED);
    }

    /// Adds another path, and says whether that changed anything. `earlier` was added before.
    pub(super) fn join(&mut self, other: &Self, earlier: &Self, is_copied: bool) -> bool {
        self.always.merge(&other.always, &earlier.always, Merge { is_union: false, is_copied })
            | self.sometimes.merge(
                &other.sometimes,
                &earlier.sometimes,
                Merge { is_union: true, is_copied },
            )
    }
}
