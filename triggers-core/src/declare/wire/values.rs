//! An enum's values, and the means to try one on the enum's own code.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::Value as Json;

use super::reader::{Reader, Value};
use super::writer::{Object, Output, Sent, Unsendable};
use crate::declare::field_type::FieldType;

/// The values that an enum has on the wire.
#[derive(Default)]
pub struct Values {
    pub(crate) accepted: Vec<Json>,
    pub(crate) sent: Vec<Json>,
    /// Each variant of an enum that travels as an `int`, with the number that it is read from.
    pub(crate) accepted_numbers: Vec<(&'static str, Json)>,
    /// The same, with the number that it is sent as.
    pub(crate) sent_numbers: Vec<(&'static str, Json)>,
    /// It reads a value that is not among `accepted`.
    pub(crate) has_catch_all: bool,
    /// A variant holds data, so it has values besides these.
    pub(crate) is_open: bool,
    /// Its `Serialize` sends this, which is not the declared type.
    pub(crate) sends_instead: Option<Option<FieldType>>,
}

/// Has `read` read `json`, as it would the value of a field that is declared `ty`.
pub(crate) fn read_json<T>(
    json: &Json,
    ty: FieldType,
    read: impl FnOnce(Value<'_, '_>) -> Option<T>,
) -> Option<T> {
    read(Reader::new(json.to_string().as_bytes()).value(ty))
}

/// What `write` sends as the value of a field that is declared `ty`.
pub(crate) fn written_json(
    ty: FieldType,
    write: &dyn Fn(Output<'_, '_>) -> Sent,
) -> Result<Json, Unsendable> {
    let mut body = Vec::new();
    let mut object = Object::open(&mut body, br#"{"fields":"#, 1);
    // A type may panic on a variant that it never sends, as strum's `disabled` does.
    let sent = catch_unwind(AssertUnwindSafe(|| write(object.member("value", ty))));
    sent.unwrap_or(Err(Unsendable::NoWireForm))?;
    object.close();
    let mut body: Json = serde_json::from_slice(&body).expect("the writer writes JSON");
    Ok(body["fields"]["value"].take())
}
