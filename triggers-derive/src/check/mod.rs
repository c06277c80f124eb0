//! Decides what to refuse.
//!
//! What the item's text settles is a [`Refusal`]. What depends on a type is left to rustc, and
//! `triggers_core::rules` says how.

pub mod advice;
mod codec;
mod names;
mod optional;
mod record;
mod scalar;

pub use record::record;
pub use scalar::{newtype, other_struct, variants};

use crate::model::WireType;
use crate::refusal::{Place, Refusal};

/// What is to be said about a params or result struct.
pub struct Findings {
    pub refusals: Vec<Refusal>,
    /// One for each field. `None` is a field that is refused whatever its type.
    pub rules: Vec<Option<Vec<Rule>>>,
    pub struct_default: Option<StructDefault>,
}

/// A result's `#[serde(default)]`, which is refused unless all these fields are `Option`s.
pub struct StructDefault {
    pub place: Place,
    pub fields: Vec<usize>,
}

/// An option that is refused on some types.
pub struct Rule {
    /// The refusal, by its name in `triggers_core::rules`.
    pub name: &'static str,
    pub broken_if: Question,
    /// Where the option is written.
    pub place: Place,
}

/// What can be asked of a field's type.
#[derive(Clone, Copy)]
pub enum Question {
    IsOptional,
    IsRequired,
    CannotTravelAs(WireType),
}
