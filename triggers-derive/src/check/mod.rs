//! Decides what to refuse.
//!
//! What the item's text settles is a [`Refusal`]. What depends on a type is a [`Rule`], which rustc
//! judges.

mod codec;
mod names;
mod optional;
mod record;
mod scalar;
mod types;

use proc_macro2::TokenStream;
pub use record::record;
pub use scalar::{newtype, variants};
pub use types::{is_ordinary, of_newtype as newtype_rules};

use crate::model::{Direction, WireType};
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

/// One trait of `triggers_core::rules`, to be asked of a field's type.
pub struct Rule {
    pub name: &'static str,
    /// The trait's type parameter, if it has one.
    pub argument: Option<TokenStream>,
    pub broken_if: Question,
    /// What to underline, if not the type.
    pub place: Option<Place>,
}

impl Rule {
    pub fn new(name: &'static str, broken_if: Question) -> Self {
        Self { name, argument: None, broken_if, place: None }
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }
}

/// What can be asked of a type. Nearly all are methods of the runtime's `Shape`.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    IsNotFlat,
    IsDisplayedTime,
    CannotBeReceived,
    CannotBeSent,
    CannotTravel,
    HidesChecks,
    /// It is a generic newtype with an impl that its own derive could not see.
    HidesAnImpl(Direction),
    IsOptional,
    IsRequired,
    CannotTravelAs(WireType),
}
