//! How rustc judges the types in a derive's input. Nothing here is public API.
//!
//! Every field is judged by one question, which also gives its codec:
//!
//! ```text
//! <Option<Id> as Judged<Own, 0, {
//!     of_plain(Probe::<Option<Id>>::NOT_FLAT, Probe::<Option<Id>, Own, Param>::OWN).verdict
//! }>>::SHAPE
//! ```
//!
//! 1. Each [`Probe`] finds out [`Facts`] about the type, and never fails to compile.
//! 2. The first that has something to say gives the [`Verdict`], which is a number.
//! 3. [`Ruled`] has one impl for each number. That of a refusal asks for a trait which nothing
//!    implements, so rustc prints that trait's message, and names the type through any alias:
//!
//! ```text
//! error[E0277]: [optional_param] a param cannot be `Option<u64>`: every param is required
//! ```
//!
//! So one mistake is one error, whichever trait solver rustc uses. The `0` is the field's position,
//! without which rustc would merge the errors of two faulty fields that have one type.

mod choice;
mod facts;
mod probe;
mod refusals;
mod verdict;

pub use choice::{Choice, Conversions, Enum, Newtype};
pub use facts::{
    CallableParam, CallableResultField, Facts, Param, ResultField, of_converted, of_plain,
    refuse_if,
};
pub use probe::{Fallback, Probe, Unfit, UnfitFallback};
pub use refusals::*;
pub use verdict::{Evaluated, Judged, Number, PASSES, Ruled, Verdict};

pub use crate::declare::scalar::Own;
pub use crate::declare::scalar::enums::{Discriminants, Names};
pub use crate::declare::scalar::newtype::{Chosen, INNER, REFUSED, TRY_FROM, WHOLE};
pub use crate::declare::scalar::route::Text;
pub use crate::declare::scalar::serde::Serde;
pub use crate::declare::via::route::Via;

/// The type of an impl that never applies. When a trait has only one impl to try, rustc reports
/// that impl and not the trait's own message, so such a trait is given a second.
pub(crate) struct Decoy<T: ?Sized>(std::marker::PhantomData<T>);

/// Nothing implements it.
#[cfg(feature = "manifest")]
pub(crate) trait Never {}

/// A skipped field that has to be decoded is filled by its default.
#[diagnostic::on_unimplemented(
    message = "a skipped field is filled by its default, but `{Self}` has none",
    label = "implement `Default` for it, or name a function with `#[serde(default = \"path\")]`"
)]
pub trait Skippable {
    fn fill() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> Skippable for T {
    fn fill() -> Self {
        Self::default()
    }
}
