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
#[allow(missing_docs)]
pub mod rules;
pub(crate) mod scalar;
#[cfg(feature = "testing")]
pub mod testing;
pub mod via;
pub(crate) mod wire;
