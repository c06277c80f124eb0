//! Tells which of the contract's three kinds a reply is. Every caller reads replies through this.

use std::fmt::Display;

use jiter::Peek;

use super::reader::Reader;
use crate::declare::call_error::{CallError, CallErrorKind};
use crate::declare::field_type::FieldType;

#[derive(Clone, Copy)]
enum Key {
    Found,
    Fields,
    Error,
    Code,
    Unknown,
}

impl Key {
    fn named(name: &str) -> Self {
        match name {
            "found" => Self::Found,
            "fields" => Self::Fields,
            "error" => Self::Error,
            "code" => Self::Code,
            _ => Self::Unknown,
        }
    }
}

/// The top-level members of a reply, as far as they have been read.
struct Envelope<F> {
    /// The inner `None` is a value that is not a bool.
    found: Option<Option<bool>>,
    fields: Option<Result<F, CallError>>,
    has_a_field: bool,
    error: Option<String>,
    code: Option<String>,
    repeats_a_key: bool,
}

/// Reads a reply, with `read_fields` for the object under `fields`. `None` is "no such record". A
/// `found: true` reply that has no `fields` is read as if it had `{}`.
pub(crate) fn read<'a, F>(
    body: &'a [u8],
    mut read_fields: impl FnMut(&mut Reader<'a>) -> Result<F, CallError>,
) -> Result<Option<F>, CallError> {
    let mut reader = Reader::of_reply(body);
    let mut envelope = Envelope {
        found: None,
        fields: None,
        has_a_field: false,
        error: None,
        code: None,
        repeats_a_key: false,
    };
    // Every SDK begins in this way, and comparing bytes is quicker than parsing them.
    let mut key = if reader.eat(br#"{"found":true,"fields":"#) {
        envelope.found = Some(Some(true));
        Some(Key::Fields)
    } else {
        reader.key(true, Key::named).ok_or_else(not_json)?
    };
    while let Some(current) = key {
        // A fault in one member must not hide an `error` after it, so each is tried on a copy.
        let mut attempt = reader;
        if envelope.read_member(current, &mut attempt, &mut read_fields) {
            reader = attempt;
        } else {
            reader.skip().ok_or_else(not_json)?;
        }
        key = reader.key(false, Key::named).ok_or_else(not_json)?;
    }
    if !reader.is_finished() {
        return Err(not_json());
    }

    if let Some(text) = envelope.error {
        return Err(CallError::of_service(text, envelope.code));
    }
    match (envelope.found.flatten(), envelope.fields) {
        _ if envelope.repeats_a_key => Err(malformed("gives `found` or `fields` twice")),
        (None, _) => Err(malformed("has no `found` that is true or false")),
        (Some(false), _) if envelope.has_a_field => {
            Err(malformed("has `found: false` and also fields, but must be one or the other"))
        }
        (Some(false), _) => Ok(None),
        (Some(true), Some(fields)) => fields.map(Some),
        (Some(true), None) => read_fields(&mut Reader::of_reply(b"{}")).map(Some),
    }
}

impl<F> Envelope<F> {
    /// Takes note of one member's value, and says whether `reader` is now at its end.
    fn read_member<'a>(
        &mut self,
        key: Key,
        reader: &mut Reader<'a>,
        read_fields: &mut impl FnMut(&mut Reader<'a>) -> Result<F, CallError>,
    ) -> bool {
        let next = reader.peek();
        match key {
            _ if next == Some(Peek::Null) => false,
            Key::Found => {
                let value = reader.value(FieldType::Bool).bool();
                self.repeats_a_key |= self.found.replace(value).is_some();
                value.is_some()
            }
            Key::Fields => {
                if self.found != Some(Some(true)) {
                    let mut ahead = *reader;
                    self.has_a_field = ahead.key(true, |_| ()) != Some(None);
                }
                let fields = match next {
                    Some(Peek::Object) => read_fields(reader),
                    _ => Err(malformed("has a `fields` that is not an object")),
                };
                let is_read = fields.is_ok();
                self.repeats_a_key |= self.fields.replace(fields).is_some();
                is_read
            }
            Key::Error => {
                let text = reader.value(FieldType::String).text(|text| Some(text.to_owned()));
                self.error = Some(text.unwrap_or_else(|| "(the error is not text)".to_owned()));
                false
            }
            // Another SDK may have a `code` of its own that is not text. That is no code.
            Key::Code => {
                self.code = reader.value(FieldType::String).text(|text| Some(text.to_owned()));
                false
            }
            Key::Unknown => false,
        }
    }
}

/// Reads a reply as every caller does, and leaves its fields as the bytes of a JSON object. `None`
/// is "no such record". It is for a tool that sends its own requests, and has no declaration.
///
/// # Errors
///
/// If the reply is an error, or is malformed.
#[cfg(feature = "engine")]
pub fn read_reply(body: &[u8]) -> Result<Option<&[u8]>, CallError> {
    read(body, |reader| {
        let start = reader.rest();
        reader.skip().ok_or_else(not_json)?;
        Ok(&start[..start.len() - reader.rest().len()])
    })
}

fn malformed(how: impl Display) -> CallError {
    CallError::new(CallErrorKind::MalformedReply, format!("the reply {how}"))
}

fn unexpected(message: String) -> CallError {
    CallError::new(CallErrorKind::UnexpectedFields, message)
}

pub(super) fn not_json() -> CallError {
    malformed("is not one JSON object")
}

pub(super) fn repeated(field: &str) -> CallError {
    malformed(format_args!("gives the field {field:?} twice"))
}

pub(super) fn missing(field: &str) -> CallError {
    unexpected(format!("the reply lacks the required field {field:?}"))
}

pub(super) fn mismatch(field: &str, expected: impl Display) -> CallError {
    unexpected(format!("the reply's field {field:?} is not {expected}"))
}
