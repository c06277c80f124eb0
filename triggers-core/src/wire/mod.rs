//! The bytes of requests and replies. Nothing here is generic over an author's struct: a derive
//! supplies its list of [`InputField`]s, and this code walks it.

#[cfg(feature = "engine")]
pub(crate) mod dynamic;
pub(crate) mod envelope;
mod erase;
mod field;
#[cfg(feature = "service")]
pub(crate) mod lanes;
mod members;
pub(crate) mod number;
mod reader;
pub(crate) mod reply;
pub(crate) mod request;
mod shape;
mod writer;

pub(crate) use erase::put;
pub use erase::{lend, slot};
pub use field::InputField;
pub use reader::Value;
pub use reply::ReplyError;
pub use request::RequestError;
pub use shape::{Expected, Fill, Kind, Shape};
pub(crate) use writer::Write;
pub use writer::{Output, Sent, Unsendable};
