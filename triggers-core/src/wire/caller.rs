//! The caller's half of the wire, whose fields come from a manifest and not from a derive.

use std::borrow::Cow;

use jiter::JsonWriter;
use serde_json::Value as Json;

use super::envelope::{self, Reply};
use super::reader::Reader;
use super::reply::FOUND_OPENING;
use super::request::OPENING;
use super::writer::Output;
use crate::field::FieldType;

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
    let mut body = Vec::with_capacity(160);
    body.extend_from_slice(opening);
    let mut json = JsonWriter::new(&mut body);
    json.start_object().map_err(|error| error.to_string())?;
    for member in members {
        let (Slot { name, ty, .. }, value) = member?;
        let output = Output { json: &mut json, name, declared: *ty };
        let sent = match (ty, &*value) {
            (FieldType::Bool, Json::Bool(value)) => Some(output.bool(*value)),
            (FieldType::String, Json::String(value)) => Some(output.text(value)),
            (FieldType::Int | FieldType::Double, Json::Number(value)) => match value.as_i128() {
                Some(int) => Some(output.integer(int)),
                // Even a whole float is no int: it may be an id that has been rounded.
                None => value
                    .as_f64()
                    .filter(|_| *ty == FieldType::Double)
                    .map(|float| output.f64(float)),
            },
            _ => None,
        };
        match sent {
            Some(Ok(())) => {}
            Some(Err(_)) => {
                return Err(format!(
                    "param {name:?} is declared `{ty}`, which cannot hold its value exactly"
                ));
            }
            None => {
                return Err(format!(
                    "param {name:?} is declared `{ty}`, but its value is {}",
                    kind(&value)
                ));
            }
        }
    }
    json.end_object().map_err(|error| error.to_string())?;
    json.finish();
    body.push(b'}');
    Ok(body)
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

/// Reads a reply against its declaration. The error says how the reply is malformed.
pub(crate) fn check_reply(body: &[u8], slots: &[Slot]) -> Result<Reply<Values>, String> {
    let reply = envelope::read(body, |reader| read_fields(reader, slots))?;
    if let Reply::Found(values) = &reply {
        for (slot, value) in slots.iter().zip(values) {
            if slot.required && value.is_none() {
                return Err(format!("the reply lacks the required field {:?}", slot.name));
            }
        }
    }
    Ok(reply)
}

fn read_fields(reader: &mut Reader<'_>, slots: &[Slot]) -> Result<Vec<Option<Json>>, String> {
    let not_an_object = || "the reply's `fields` is not an object".to_owned();
    let mut values = vec![None; slots.len()];
    let (mut first, mut next) = (true, 0);
    // Fields usually come in declaration order, so the search starts after the last one.
    let find = |next, key: &str| {
        (next..slots.len()).chain(0..next).find(|&index| slots[index].name == key)
    };
    while let Some(known) =
        reader.key(std::mem::take(&mut first), |key| find(next, key)).ok_or_else(not_an_object)?
    {
        let Some(index) = known else {
            reader.skip().ok_or_else(not_an_object)?;
            continue;
        };
        let Slot { name, ty, .. } = &slots[index];
        let value = reader.value(*ty);
        let value = match ty {
            FieldType::Int => {
                value.integer().and_then(|int| i64::try_from(int).ok()).map(Json::from)
            }
            FieldType::Bool => value.bool().map(Json::from),
            FieldType::String => value.text(|text| Some(text.into())),
            FieldType::Double => value.f64().map(Json::from),
        };
        let value = value.ok_or_else(|| {
            format!("the reply's field {name:?} is not the `{ty}` that is declared")
        })?;
        if values[index].replace(value).is_some() {
            return Err(format!("the reply gives the field {name:?} twice"));
        }
        next = index + 1;
    }
    Ok(values)
}
