//! A reply: found, absent or an error.

use std::error::Error;
use std::fmt;

use super::envelope;
use super::erase::{Lent, Slot};
use super::field::InputField;
use super::members::{self, Fault, Slots};
use super::writer::Unsendable;
use crate::declare::call_error::CallError;

/// How a `found: true` reply begins.
pub(crate) const FOUND_OPENING: &[u8] = br#"{"found":true,"fields":"#;

#[cfg(feature = "service")]
pub(crate) const ABSENT: &[u8] = br#"{"found":false}"#;

/// The contract does not show an error reply. Ours has no `found`, so a caller either understands
/// it or rejects it, and can never take it for an absence.
#[cfg(feature = "service")]
pub(crate) fn error(text: &str, code: &str) -> Vec<u8> {
    let (text, code) = (serde_json::Value::from(text), serde_json::Value::from(code));
    format!(r#"{{"error":{text},"code":{code}}}"#).into_bytes()
}

/// Why a result could not be encoded. It names the field and the reason, never the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplyError {
    field: &'static str,
    reason: Unsendable,
}

impl ReplyError {
    /// The wire name of the field at fault.
    pub fn field(&self) -> &'static str {
        self.field
    }
}

impl fmt::Display for ReplyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "result field `{}` {}", self.field, self.reason)
    }
}

impl Error for ReplyError {}

/// Encodes a `found: true` reply. `values[i]` is the value of `fields[i]`.
pub fn encode(fields: &[InputField], values: &[Lent<'_>]) -> Result<Vec<u8>, ReplyError> {
    members::write(FOUND_OPENING, fields, values)
        .map_err(|(field, reason)| ReplyError { field, reason })
}

/// Decodes a reply into slots, as [`request::decode`](super::request::decode) does a request, and
/// says whether it is `found: true`.
pub fn decode(
    body: &[u8],
    fields: &'static [InputField],
    by_name: &[usize],
    values: &mut [Slot<'_>],
) -> Result<bool, CallError> {
    let mut slots = Slots { fields, by_name, values, filled: 0 };
    let found = envelope::read(body, |reader| {
        slots.read(reader).and_then(|()| slots.finish()).map_err(|fault| match fault {
            Fault::NotJson => envelope::not_json(),
            Fault::Missing(field) => envelope::missing(field.name),
            Fault::Repeated(field) => envelope::repeated(field.name),
            Fault::Mismatch(field) => envelope::mismatch(field.name, field.shape.form.expected),
        })
    })?;
    Ok(found.is_some())
}
