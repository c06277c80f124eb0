#![doc = include_str!("../README.md")]
#![warn(missing_docs)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod answer;
mod field;
mod lookup;
#[cfg(feature = "service")]
pub mod manifest;
mod scalar;
#[cfg(feature = "service")]
pub mod service;
mod wire;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;

pub use answer::{Answer, LookupError};
pub use field::{FieldType, InputField};
pub use lookup::{LookupParams, LookupResult};
#[cfg(feature = "service")]
pub use manifest::Manifest;
pub use scalar::{CustomScalar, LookupScalar, WireType};
#[cfg(feature = "service")]
pub use service::Service;
pub use triggers_derive::{LookupParams, LookupResult, LookupScalar};
pub use wire::{ReplyError, RequestError};
