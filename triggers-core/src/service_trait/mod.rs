//! What the code that `#[lookups]` writes calls. None of it is public API.
//!
//! That code must compile even if a lookup's types are wrong, or one mistake would be an error in
//! the manifest, in the builder and in the client. So it calls methods of [`Declared`]. rustc finds
//! an inherent method if the types meet its bounds, and otherwise one of the same name in a
//! fallback trait. A fallback never runs: `rules` asks for the same bounds, and gives the error.

#[cfg(feature = "client")]
mod call;
mod returned;
mod rules;
#[cfg(feature = "service")]
mod serve;

pub use std::sync::Arc;

pub use returned::{Returned, Unwrap};
pub use rules::*;

use crate::declare::lookup::Lookup;
use crate::declare::manifest::ManifestBuilder;
use crate::declare::record::{LookupParams, LookupResult};
pub use crate::{__if_client as if_client, __if_service as if_service};

/// Generated code glob-imports this into a block of its own, where it hides no type of an author's.
pub mod prelude {
    pub use super::DeclareFallback as _;
    #[cfg(feature = "client")]
    pub use super::call::CallFallback as _;
    pub use super::returned::ReturnedFallback as _;
    #[cfg(feature = "service")]
    pub use super::serve::RegisterFallback as _;

    // These are the names that generated code binds. A binding cannot shadow an author's constant,
    // but it can shadow these functions, which shadow the constant.
    pub fn builder() {}
    pub fn client() {}
    pub fn handlers() {}
    pub fn params() {}
}

/// A lookup of a service's trait, whose types may be wrong.
#[derive(Debug)]
pub struct Declared<P, R>(pub Lookup<P, R>);

impl<P: LookupParams, R: LookupResult> Declared<P, R> {
    pub fn declare(self, builder: ManifestBuilder) -> ManifestBuilder {
        builder.declare(self.0)
    }
}

pub trait DeclareFallback: Sized {
    fn declare(self, _: ManifestBuilder) -> ManifestBuilder {
        refused()
    }
}

impl<P, R> DeclareFallback for Declared<P, R> {}

fn refused() -> ! {
    unreachable!("a trait with this lookup does not compile")
}

// A `cfg` in generated code would ask about the features of the author's crate, and not ours.

#[doc(hidden)]
#[macro_export]
#[cfg(feature = "service")]
macro_rules! __if_service {
    ($($items:tt)*) => { $($items)* };
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(feature = "service"))]
macro_rules! __if_service {
    ($($items:tt)*) => {};
}

#[doc(hidden)]
#[macro_export]
#[cfg(feature = "client")]
macro_rules! __if_client {
    ($($items:tt)*) => { $($items)* };
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(feature = "client"))]
macro_rules! __if_client {
    ($($items:tt)*) => {};
}
