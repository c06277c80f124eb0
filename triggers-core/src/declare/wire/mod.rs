//! The bytes of requests and replies. Nothing here is generic over an author's struct: a derive
//! supplies its list of [`InputField`]s, and this code walks it.

mod displayed;
#[cfg(feature = "engine")]
pub(crate) mod dynamic;
pub(crate) mod envelope;
mod erase;
mod field;
pub(crate) mod form;
#[cfg(feature = "service")]
pub(crate) mod lanes;
mod members;
pub(crate) mod number;
mod reader;
pub(crate) mod reply;
pub(crate) mod request;
mod shape;
pub(crate) mod values;
mod writer;

pub(crate) use erase::put;
pub use erase::{lend, slot};
pub use field::InputField;
pub use form::{AskWanted, Form, ListValues};
pub use reader::Value;
pub use reply::ReplyError;
pub use request::RequestError;
pub(crate) use shape::Fill;
pub use shape::Shape;
pub use values::Values;
pub use writer::{Output, Sent, Unsendable, Write};
