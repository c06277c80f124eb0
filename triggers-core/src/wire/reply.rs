//! The three arms of a reply.

use std::any::Any;
use std::error::Error;
use std::fmt;

use jiter::JsonWriter;

use super::column::Column;
use super::writer::{Output, Unsendable};

/// How a `found: true` reply begins.
pub(crate) const FOUND_OPENING: &[u8] = br#"{"found":true,"fields":"#;

#[cfg(feature = "service")]
pub(crate) const ABSENT: &[u8] = br#"{"found":false}"#;

/// The one key of an error reply. The contract does not show this arm. It has no `found`, so a
/// caller either understands it or rejects it, and can never take it for an absence.
#[cfg(any(feature = "service", feature = "engine"))]
pub(crate) const ERROR: &str = "error";

#[cfg(feature = "service")]
pub(crate) fn error(text: &str) -> Vec<u8> {
    serde_json::json!({ ERROR: text }).to_string().into_bytes()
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

/// Encodes a `found: true` reply. `values[i]` is the field of `columns[i]`.
pub fn encode(columns: &[Column], values: &[&dyn Any]) -> Result<Vec<u8>, ReplyError> {
    // Most replies fit, so they cost one allocation.
    let mut reply = Vec::with_capacity(128 + 32 * columns.len());
    reply.extend_from_slice(FOUND_OPENING);
    let mut json = JsonWriter::new(&mut reply);
    let whole = |_| ReplyError { field: "fields", reason: Unsendable::OutOfMemory };
    json.start_object().map_err(whole)?;
    for (column, &value) in columns.iter().zip(values) {
        let name = column.name;
        let output = Output { json: &mut json, name, declared: column.shape.declared };
        let sent =
            column.shape.send.map_or(Err(Unsendable::NoWireForm), |send| send(value, output));
        sent.map_err(|reason| ReplyError { field: name, reason })?;
    }
    json.end_object().map_err(whole)?;
    json.finish();
    reply.push(b'}');
    Ok(reply)
}
