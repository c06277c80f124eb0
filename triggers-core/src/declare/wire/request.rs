//! A request: `{"params":{..}}`.

use std::error::Error;
use std::fmt;

use jiter::Peek;

use super::erase::{Lent, Slot};
use super::field::InputField;
use super::form::Expected;
use super::members::{self, Slots};
use super::reader::Reader;
use crate::declare::call_error::CallError;

/// How an engine begins a request.
pub(crate) const OPENING: &[u8] = br#"{"params":"#;

/// Why a request was refused. It names the param and what was expected, never the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestError(Box<Fault>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Fault {
    Malformed,
    ParamsNotAnObject,
    ParamsRepeated,
    Missing { param: &'static str, expected: Expected },
    Repeated { param: &'static str },
    Mismatch { param: &'static str, expected: Expected },
}

impl RequestError {
    /// The wire name of the param at fault, unless the fault lies in the body as a whole.
    pub fn param(&self) -> Option<&'static str> {
        match *self.0 {
            Fault::Malformed | Fault::ParamsNotAnObject | Fault::ParamsRepeated => None,
            Fault::Missing { param, .. }
            | Fault::Repeated { param }
            | Fault::Mismatch { param, .. } => Some(param),
        }
    }
}

impl fmt::Display for RequestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self.0 {
            Fault::Malformed => {
                f.write_str(r#"the request is not one JSON object in UTF-8; send {"params":{..}}"#)
            }
            Fault::ParamsNotAnObject => {
                f.write_str("`params` must be an object, keyed by param name")
            }
            Fault::ParamsRepeated => f.write_str("`params` is given twice; send it once"),
            Fault::Missing { param, expected } => write!(
                f,
                "param `{param}` is missing; every param is required, and it must be {expected}"
            ),
            Fault::Repeated { param } => write!(f, "param `{param}` is given twice; send it once"),
            Fault::Mismatch { param, expected } => write!(f, "param `{param}` must be {expected}"),
        }
    }
}

impl Error for RequestError {}

#[cold]
fn refuse(fault: Fault) -> RequestError {
    RequestError(Box::new(fault))
}

#[cold]
fn malformed() -> RequestError {
    refuse(Fault::Malformed)
}

/// Fills every slot, or fails. `values[i]` is an `Option` of the type of `fields[i]`, and
/// `by_name` lists the fields in the order of their names.
pub fn decode(
    body: &[u8],
    fields: &'static [InputField],
    by_name: &[usize],
    values: &mut [Slot<'_>],
) -> Result<(), RequestError> {
    let mut slots = Slots { fields, by_name, values, filled: 0 };
    let mut reader = Reader::new(body);
    let mut has_params = false;
    let mut key = if reader.eat(OPENING) { Key::Params } else { next_key(&mut reader, true)? };
    loop {
        match key {
            Key::Params if has_params => return Err(refuse(Fault::ParamsRepeated)),
            Key::Params => {
                has_params = true;
                read_params(&mut reader, &mut slots)?;
            }
            Key::Other => reader.skip().ok_or_else(malformed)?,
            Key::End if reader.is_finished() => return slots.finish().map_err(param_fault),
            Key::End => return Err(malformed()),
        }
        key = if reader.eat(b"}") { Key::End } else { next_key(&mut reader, false)? };
    }
}

/// What comes next at the top level of a request.
enum Key {
    Params,
    Other,
    End,
}

fn next_key(reader: &mut Reader<'_>, first: bool) -> Result<Key, RequestError> {
    let key = reader.key(first, |name| if name == "params" { Key::Params } else { Key::Other });
    Ok(key.ok_or_else(malformed)?.unwrap_or(Key::End))
}

#[inline(always)]
fn read_params(reader: &mut Reader<'_>, slots: &mut Slots<'_, '_>) -> Result<(), RequestError> {
    reader.eat(b" ");
    if reader.rest().first() != Some(&b'{') {
        match reader.peek().ok_or_else(malformed)? {
            Peek::Object => {}
            Peek::Null => return reader.skip().ok_or_else(malformed),
            _ => return Err(refuse(Fault::ParamsNotAnObject)),
        }
    }
    slots.read(reader).map_err(param_fault)
}

#[cold]
fn param_fault(fault: members::Fault) -> RequestError {
    refuse(match fault {
        members::Fault::NotJson => Fault::Malformed,
        members::Fault::Missing(InputField { name, shape, .. }) => {
            Fault::Missing { param: name, expected: shape.form.expected }
        }
        members::Fault::Repeated(InputField { name, .. }) => Fault::Repeated { param: name },
        members::Fault::Mismatch(InputField { name, shape, .. }) => {
            Fault::Mismatch { param: name, expected: shape.form.expected }
        }
    })
}

/// Encodes a request. `values[i]` is the value of `fields[i]`.
pub fn encode(fields: &[InputField], values: &[Lent<'_>]) -> Result<Vec<u8>, CallError> {
    members::write(OPENING, fields, values)
        .map_err(|(param, reason)| CallError::of_param(param, reason))
}
