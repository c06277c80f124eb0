//! A node's half of the wire, whose fields come from a manifest and not from a derive.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::envelope;
use super::members::{self, Fault, Key, Members};
use super::number::whole_number;
use super::reader::Reader;
use super::reply::FOUND_OPENING;
use super::request::OPENING;
use super::writer::{Object, Output, Sent};
use crate::declare::call_error::CallError;
use crate::declare::field_type::FieldType;

/// One declared param or result field.
#[derive(Debug)]
pub(crate) struct Slot {
    pub(crate) name: String,
    pub(crate) ty: FieldType,
    pub(crate) required: bool,
}

/// Encodes `{"params":{..}}`. The error says which param does not fit, and never shows its value.
pub(crate) fn encode_request<'a>(
    params: impl Iterator<Item = Result<(&'a Slot, Cow<'a, Json>), String>>,
) -> Result<Vec<u8>, String> {
    encode(OPENING, params)
}

/// Encodes a `found: true` reply from values that [`check_reply`] gave.
pub(crate) fn encode_found(slots: &[Slot], values: &[Option<Json>]) -> Option<String> {
    let present = slots
        .iter()
        .zip(values)
        .filter_map(|(slot, value)| Some(Ok((slot, Cow::Borrowed(value.as_ref()?)))));
    String::from_utf8(encode(FOUND_OPENING, present).ok()?).ok()
}

fn encode<'a>(
    opening: &[u8],
    members: impl Iterator<Item = Result<(&'a Slot, Cow<'a, Json>), String>>,
) -> Result<Vec<u8>, String> {
    let mut body = Vec::new();
    let mut object = Object::open(&mut body, opening, 4);
    for member in members {
        let (slot, value) = member?;
        let Slot { name, ty, .. } = slot;
        match write(object.member(name, *ty), *ty, &value) {
            Some(Ok(())) => {}
            Some(Err(_)) => {
                return Err(format!(
                    "param {name:?} is declared `{ty}`, which cannot hold its value exactly"
                ));
            }
            None => {
                let kind = kind(&value);
                return Err(format!("param {name:?} is declared `{ty}`, but its value is {kind}"));
            }
        }
    }
    object.close();
    Ok(body)
}

/// `None` if the value is of another type.
fn write(output: Output<'_, '_>, declared: FieldType, value: &Json) -> Option<Sent> {
    match (declared, value) {
        (FieldType::Bool, Json::Bool(value)) => Some(output.bool(*value)),
        (FieldType::String, Json::String(value)) => Some(output.text(value)),
        (FieldType::Int, Json::Number(value)) => Some(output.integer(whole_number(value)?)),
        (FieldType::Double, Json::Number(value)) => Some(match value.as_i128() {
            Some(int) => output.integer(int),
            None => output.f64(value.as_f64()?),
        }),
        _ => None,
    }
}

fn kind(value: &Json) -> &'static str {
    match value {
        Json::Null => "missing or null",
        Json::Bool(_) => "a bool",
        Json::Number(number) if number.is_f64() => "a double",
        Json::Number(_) => "an int",
        Json::String(_) => "a string",
        Json::Array(_) => "a list",
        Json::Object(_) => "a map",
    }
}

/// A value for each slot; `None` is an absent optional.
pub(crate) type Values = Vec<Option<Json>>;

/// Reads a reply against its declaration. `None` is "no such record".
pub(crate) fn check_reply(body: &[u8], slots: &[Slot]) -> Result<Option<Values>, CallError> {
    envelope::read(body, |reader| {
        read_fields(reader, slots).map_err(|fault| match fault {
            Fault::NotJson => envelope::not_json(),
            Fault::Missing(slot) => envelope::missing(&slot.name),
            Fault::Repeated(slot) => envelope::repeated(&slot.name),
            Fault::Mismatch(Slot { name, ty, .. }) => {
                envelope::mismatch(name, format_args!("the `{ty}` that is declared"))
            }
        })
    })
}

fn read_fields<'s>(reader: &mut Reader<'_>, slots: &'s [Slot]) -> Result<Values, Fault<&'s Slot>> {
    let mut fields = Fields { slots, values: vec![None; slots.len()] };
    members::read(&mut fields, reader)?;
    match slots.iter().zip(&fields.values).find(|(slot, value)| slot.required && value.is_none()) {
        Some((slot, _)) => Err(Fault::Missing(slot)),
        None => Ok(fields.values),
    }
}

struct Fields<'s> {
    slots: &'s [Slot],
    values: Values,
}

impl<'s> Members for Fields<'s> {
    type Field = &'s Slot;

    fn key(&self, reader: &mut Reader<'_>, first: bool, likely: usize) -> Option<Key> {
        let mut indices = (likely..self.slots.len()).chain(0..likely);
        let search = |key: &str| {
            indices.find(|&index| self.slots[index].name == key).map_or(Key::Unknown, Key::Declared)
        };
        Some(reader.key(first, search)?.unwrap_or(Key::End))
    }

    fn fill(&mut self, reader: &mut Reader<'_>, index: usize) -> Result<(), Fault<&'s Slot>> {
        let slot = &self.slots[index];
        let value = read_value(reader, slot.ty).ok_or(Fault::Mismatch(slot))?;
        match self.values[index].replace(value) {
            Some(_) => Err(Fault::Repeated(slot)),
            None => Ok(()),
        }
    }
}

fn read_value(reader: &mut Reader<'_>, declared: FieldType) -> Option<Json> {
    let value = reader.value(declared);
    Some(match declared {
        FieldType::Int => i64::try_from(value.integer()?).ok()?.into(),
        FieldType::Bool => value.bool()?.into(),
        FieldType::String => value.text(|text| Some(text.into()))?,
        FieldType::Double => value.f64()?.into(),
    })
}
