//! Declare, serve and call lookups: synchronous requests that a flow engine makes over NATS, with
//! flat params in and flat fields out.
//!
//! Derive [`LookupParams`](macro@LookupParams) on what a lookup takes, and
//! [`LookupResult`](macro@LookupResult) on what it answers. Each writes the struct's manifest
//! fields and its wire codec from one field list, so the two cannot disagree, and a struct that the
//! contract forbids does not compile.
//!
//! ```
//! use triggers_core::{LookupParams, LookupResult};
//!
//! #[derive(LookupParams)]
//! struct PresenceParams {
//!     player_id: String,
//! }
//!
//! #[derive(LookupResult)]
//! struct PresenceResult {
//!     is_active: bool,
//!     last_site: Option<String>,
//! }
//!
//! let params = PresenceParams::from_request(br#"{"params":{"player_id":"ada"}}"#)?;
//! let result = PresenceResult { is_active: params.player_id == "ada", last_site: None };
//! assert_eq!(result.to_reply()?, br#"{"found":true,"fields":{"is_active":true}}"#);
//! assert!(!PresenceResult::FIELDS[1].required);
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use | Feature |
//! |---|---|---|
//! | Use a newtype or an enum as a field | [`LookupScalar`](macro@LookupScalar) | |
//! | Use a time, or another crate's type | [`via`] | `rfc3339`, for times as text |
//! | Declare a whole service, and get its [`Manifest`] | [`#[lookups]`][lookups] | `manifest` |
//! | Answer lookups | [`Service`] | `service` |
//! | Call a lookup | [`Client`] | `client` |
//! | Test that a struct stays refused | [`testing::assert_refused`] | `testing` |
//! | Check a flow before release | [`flow`] | `flow` |
//! | Run a flow's lookup node | [`engine`] | `engine` |
//!
//! Only `service`, `client` and `engine` bring an async runtime.

#![warn(missing_debug_implementations, missing_docs)]
#![cfg_attr(
    not(all(feature = "engine", feature = "service", feature = "testing")),
    allow(rustdoc::broken_intra_doc_links, reason = "the front page links to every feature")
)]
#![cfg_attr(docsrs, feature(doc_cfg))]

/// `?` in `main` prints an error's `Debug`, so errors at start-up show their message there too.
#[cfg(feature = "manifest")]
macro_rules! debug_as_display {
    ($error:ty) => {
        impl std::fmt::Debug for $error {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}

mod call;
mod declare;
#[cfg(any(feature = "service", feature = "client"))]
pub mod nats;
#[cfg(feature = "service")]
#[path = "serve/mod.rs"]
pub mod service;

pub use declare::answer::{Answer, LookupError};
pub use declare::call_error::{CallError, CallErrorKind};
pub use declare::field_type::FieldType;
pub use declare::lookup::{Lookup, LookupName};
#[cfg(feature = "manifest")]
pub use declare::manifest::{self, Manifest};
pub use declare::record::{CallableParams, CallableResult, LookupParams, LookupResult};
pub use declare::scalar::{CustomScalar, LookupScalar, WireType};
#[cfg(feature = "testing")]
pub use declare::testing;
pub use declare::via;
pub use declare::wire::{InputField, ReplyError, RequestError};
#[cfg(feature = "manifest")]
pub use triggers_derive::lookups;
pub use triggers_derive::{LookupParams, LookupResult, LookupScalar};

#[cfg(feature = "service")]
pub use service::{ServeOptions, Service, ServiceBuilder};

#[cfg(feature = "client")]
pub use call::client::{self, Client};
#[cfg(feature = "engine")]
pub use call::engine;
#[cfg(feature = "flow")]
pub use call::flow;

// The rest is for generated code. Where only rustdoc hides a module, that is because rustc would
// print the whole path of a hidden trait in each refusal.

#[doc(hidden)]
pub use declare::private as __private;
#[cfg_attr(doc, doc(hidden))]
pub use declare::rules;

#[cfg(feature = "manifest")]
#[cfg_attr(doc, doc(hidden))]
#[allow(missing_docs)]
#[path = "service_trait/mod.rs"]
pub mod __lookups;
