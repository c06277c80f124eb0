//! Adapters, which let a type from another crate be a field: `#[manifest(via = Adapter)]`.
//!
//! An adapter names its wire type in [`Adapter`], and converts in the directions that it
//! implements. A field that needs a direction which its adapter lacks does not compile.
//!
//! ```
//! use std::time::Duration;
//! use triggers_core::LookupResult;
//! use triggers_core::via::{Adapter, ToWire};
//!
//! struct Millis;
//!
//! impl Adapter for Millis {
//!     type Wire = i64;
//!
//!     const FORMAT: Option<&'static str> = Some("milliseconds");
//! }
//!
//! impl ToWire<Duration> for Millis {
//!     fn to_wire(duration: &Duration) -> Option<i64> {
//!         duration.as_millis().try_into().ok()
//!     }
//! }
//!
//! #[derive(LookupResult)]
//! struct Session {
//!     #[manifest(via = Millis)]
//!     idle_ms: Option<Duration>,
//! }
//!
//! let reply = Session { idle_ms: Some(Duration::from_secs(2)) }.to_reply()?;
//! assert_eq!(reply, br#"{"found":true,"fields":{"idle_ms":2000}}"#);
//! # Ok::<_, triggers_core::ReplyError>(())
//! ```

#[cfg(feature = "rfc3339")]
mod rfc3339;
pub(crate) mod route;
mod time;

#[cfg(feature = "rfc3339")]
pub use self::rfc3339::Rfc3339;
pub use self::time::{UnixMillis, UnixSeconds};
use crate::declare::scalar::WireType;
use crate::declare::scalar::custom::{read_wire, write_wire};
use crate::declare::wire::{Output, Sent, Value};

/// Names the wire type that an adapter converts to and from.
///
/// The declaration and the bytes both come from it, so they cannot disagree.
pub trait Adapter: 'static {
    /// `i64`, `f64`, `bool` or `String`.
    type Wire: WireType;

    /// Completes the sentence "param `x` must be ..", which a refused request gets.
    const EXPECTED: &'static str = Self::Wire::__EXPECTED;

    /// Names what the value means, such as `"unix-millis"`, for the manifest. `triggers diff` calls
    /// a change of it breaking.
    const FORMAT: Option<&'static str> = None;
}

/// An adapter that can receive a `T`: a service's param, or a caller's result field.
pub trait FromWire<T>: Adapter {
    /// `None` refuses the value.
    fn from_wire(wire: Self::Wire) -> Option<T>;

    // Our adapter for text overrides this, so that it allocates no `String`.
    #[doc(hidden)]
    fn __read(value: Value<'_, '_>) -> Option<T> {
        Self::from_wire(read_wire(value)?)
    }
}

/// An adapter that can send a `T`: a service's result field, or a caller's param.
pub trait ToWire<T>: Adapter {
    /// `None` makes the reply, or the call, an error.
    fn to_wire(value: &T) -> Option<Self::Wire>;

    #[doc(hidden)]
    fn __write(value: &T, output: Output<'_, '_>) -> Sent {
        write_wire(Self::to_wire(value), output)
    }
}

/// Receives a string into any type with `From<String>`, such as secrecy's `SecretString`.
///
/// It cannot send, so a struct that would put the secret in a reply does not compile.
#[derive(Debug)]
pub struct Secret;

impl Adapter for Secret {
    type Wire = String;

    const EXPECTED: &'static str = "a string";
}

impl<T: From<String>> FromWire<T> for Secret {
    fn from_wire(text: String) -> Option<T> {
        Some(text.into())
    }
}
