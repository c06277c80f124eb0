//! Tells which of the contract's three kinds a reply is. Every caller reads replies through this.

use jiter::Peek;

use super::reader::Reader;
use super::reply::ERROR;
use crate::field::FieldType;

/// A well-formed reply, with its fields read as `F`.
pub enum Reply<F> {
    /// `found: true`.
    Found(F),
    /// `found: false`.
    Absent,
    /// The service could not answer, and says this.
    Error(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Found,
    Fields,
    Error,
    Unknown,
}

impl Key {
    fn named(name: &str) -> Self {
        match name {
            "found" => Self::Found,
            "fields" => Self::Fields,
            ERROR => Self::Error,
            _ => Self::Unknown,
        }
    }
}

/// Reads a reply, with `read_fields` for the object under `fields`. A `found: true` reply that has
/// no `fields` is read as if it had `{}`. The error says how the reply is malformed.
pub(crate) fn read<'a, F>(
    body: &'a [u8],
    mut read_fields: impl FnMut(&mut Reader<'a>) -> Result<F, String>,
) -> Result<Reply<F>, String> {
    let not_json = || "the reply is not one JSON object".to_owned();
    let mut reader = Reader::new(body);
    let (mut found, mut fields, mut error) = (None, None, None);
    let (mut first, mut repeated) = (true, false);
    while let Some(key) = reader.key(first, Key::named).ok_or_else(not_json)? {
        first = false;
        // A fault in one member must not hide an `error` after it, so each is tried on a copy.
        let mut attempt = reader;
        let is_read = match key {
            _ if attempt.peek() == Some(Peek::Null) => false,
            Key::Found => {
                let value = attempt.value(FieldType::Bool).bool();
                repeated |= found.replace(value).is_some();
                value.is_some()
            }
            Key::Fields => {
                repeated |= fields.replace(read_fields(&mut attempt)).is_some();
                matches!(fields, Some(Ok(_)))
            }
            Key::Error => {
                let text = attempt.value(FieldType::String).text(|text| Some(text.to_owned()));
                error = Some(text.unwrap_or_else(|| "(the error is not text)".to_owned()));
                false
            }
            Key::Unknown => false,
        };
        if is_read {
            reader = attempt;
        } else {
            reader.skip().ok_or_else(not_json)?;
        }
    }
    if !reader.is_finished() {
        return Err(not_json());
    }
    if let Some(text) = error {
        return Ok(Reply::Error(text));
    }
    if repeated {
        return Err("the reply gives `found` or `fields` twice".to_owned());
    }
    match (found.flatten(), fields) {
        (None, _) => Err("the reply has no `found` that is true or false".to_owned()),
        (Some(false), _) => Ok(Reply::Absent),
        (Some(true), Some(fields)) => fields.map(Reply::Found),
        (Some(true), None) => read_fields(&mut Reader::new(b"{}")).map(Reply::Found),
    }
}

/// Reads a reply as an engine does, and leaves its fields as the bytes of a JSON object.
///
/// # Errors
///
/// Saying how the reply is malformed.
pub fn read_with_raw_fields(body: &[u8]) -> Result<Reply<&[u8]>, String> {
    read(body, |reader| {
        let start = reader.rest();
        if reader.peek() != Some(Peek::Object) || reader.skip().is_none() {
            return Err("the reply's `fields` is not an object".to_owned());
        }
        Ok(&start[..start.len() - reader.rest().len()])
    })
}
