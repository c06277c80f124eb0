//! Decides what to refuse. A field's rules are listed in the order of docs/refusals.md, and the
//! first that fits is its one error.

mod codec;
mod hints;
mod names;
mod optional;
mod record;
mod scalar;

pub use record::record;
pub use scalar::{newtype, variants};

use crate::refusal::{Place, Refusal};

/// What is to be said about one field.
pub enum Verdict {
    /// Refused whatever its type.
    Refused(Refusal),
    /// rustc judges its type, then applies the rules that rank below the type's own.
    ByType {
        /// The fix to offer should the type be no scalar; empty for the general one.
        hint: &'static str,
        rules: Vec<Rule>,
    },
}

pub enum Rule {
    Refuse(When, Refusal),
    /// The type must travel as this `FieldType`.
    Override(&'static str, Place),
}

#[derive(Clone, Copy)]
pub enum When {
    Always,
    Option,
    NotOption,
}

/// What is to be said about a params or result struct.
pub struct Findings {
    pub refusals: Vec<Refusal>,
    /// Raised unless every one of these fields is an `Option`.
    pub unless_options: Option<(Vec<usize>, Refusal)>,
    pub verdicts: Vec<Verdict>,
}
