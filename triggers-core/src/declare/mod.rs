//! Declaring a lookup: its types, their codec and its manifest. All that the derives call is here.

pub(crate) mod answer;
pub(crate) mod call_error;
pub(crate) mod field_type;
pub(crate) mod lookup;
#[cfg(feature = "manifest")]
pub mod manifest;
#[doc(hidden)]
pub mod private;
pub(crate) mod record;
// Here and below, the types that lack `Debug` are those that only generated code names.
#[allow(missing_debug_implementations, missing_docs)]
pub mod rules;
#[allow(missing_debug_implementations)]
pub(crate) mod scalar;
#[cfg(feature = "testing")]
pub mod testing;
pub mod via;
#[allow(missing_debug_implementations)]
pub(crate) mod wire;
