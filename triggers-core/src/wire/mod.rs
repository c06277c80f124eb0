//! The bytes of requests and replies. Nothing here is generic over an author's struct: a derive
//! supplies a table of [`Column`]s, and this code walks it.

mod column;
#[cfg(feature = "engine")]
pub(crate) mod dynamic;
pub(crate) mod envelope;
#[cfg(feature = "service")]
pub(crate) mod lanes;
mod members;
mod number;
mod reader;
pub(crate) mod reply;
pub(crate) mod request;
mod writer;

pub use column::{Column, Expected, Fill, Kind, Shape};
pub use reader::Value;
pub use reply::ReplyError;
pub use request::RequestError;
pub(crate) use writer::Write;
pub use writer::{Output, Sent, Unsendable};
