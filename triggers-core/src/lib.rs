//! Declare, serve and call lookups: synchronous requests that a flow engine makes over NATS, with
//! flat params in and flat fields out.
//!
//! Each derive writes a struct's manifest fields and its wire codec from one field list, so the two
//! cannot disagree, and a struct that the contract forbids does not compile.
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
//! | Feature | Adds |
//! |---|---|
//! | none | The derives and the codec, with no async runtime |
//! | `manifest` | `Manifest`: builds, reads and hashes a manifest, with no async runtime |
//! | `flow` | `flow`: checks a flow and lists a node's fields, with no async runtime |
//! | `service` | `Service`: registers handlers, and answers in process or over NATS |
//! | `client` | `Client`: makes a typed call, with the contract's timeout, breaker and metrics |
//! | `engine` | `engine`: runs a flow's lookup node; it includes `client` and `flow` |
//! | `rfc3339` | `via::Rfc3339`, which sends a time as text |
//! | `testing` | `testing`: compile-fail tests for a service's CI |

#![warn(missing_docs)]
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

mod answer;
mod call_error;
mod field_type;
mod lookup;
mod record;
// Only rustdoc hides it, because rustc would print the whole path of a hidden item in each refusal.
#[cfg_attr(doc, doc(hidden))]
#[allow(missing_docs)]
pub mod rules;
mod scalar;
pub mod via;
mod wire;

#[cfg(feature = "testing")]
pub mod testing;

#[cfg(feature = "manifest")]
pub mod manifest;

#[cfg(feature = "flow")]
mod binding;
#[cfg(feature = "flow")]
pub mod flow;

#[cfg(any(feature = "service", feature = "client"))]
mod allowance;
#[cfg(any(feature = "service", feature = "client"))]
mod contain;
#[cfg(any(feature = "service", feature = "client"))]
pub mod nats;

#[cfg(feature = "service")]
pub mod service;

#[cfg(feature = "client")]
pub mod client;

#[cfg(feature = "engine")]
pub mod engine;

#[cfg(all(feature = "service", feature = "client"))]
mod in_process;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;

#[cfg(feature = "manifest")]
// In a module that is hidden from rustc too, errors would name its traits by their whole paths.
#[cfg_attr(doc, doc(hidden))]
#[allow(missing_docs)]
#[path = "service_trait/mod.rs"]
pub mod __lookups;

pub use answer::{Answer, LookupError};
pub use call_error::{CallError, CallErrorKind};
#[cfg(feature = "client")]
pub use client::Client;
pub use field_type::FieldType;
pub use lookup::{Lookup, LookupName};
#[cfg(feature = "manifest")]
pub use manifest::Manifest;
pub use record::{CallableParams, CallableResult, LookupParams, LookupResult};
pub use scalar::{CustomScalar, LookupScalar, WireType};
#[cfg(feature = "service")]
pub use service::{ServeOptions, Service, ServiceBuilder};
#[cfg(feature = "manifest")]
pub use triggers_derive::lookups;
pub use triggers_derive::{LookupParams, LookupResult, LookupScalar};
pub use wire::{InputField, ReplyError, RequestError};
