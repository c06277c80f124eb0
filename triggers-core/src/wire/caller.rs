//! The caller's half of the wire, whose fields come from a manifest and not from a derive.

use std::borrow::Cow;

use jiter::{JsonWriter, Peek};
use serde_json::Value as Json;

use super::reader::Reader;
use super::reply::{ERROR, FOUND_OPENING};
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

pub(crate) enum Reply {
    /// A value for each slot; `None` is an absent optional.
    Found(Vec<Option<Json>>),
    Absent,
    Error(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Found,
    Fields,
    Error,
    Unknown,
}

/// Reads a reply against its declaration. The error says how the reply is malformed.
pub(crate) fn check_reply(body: &[u8], slots: &[Slot]) -> Result<Reply, String> {
    let not_json = || "the reply is not one JSON object".to_owned();
    let classify = |key: &str| match key {
        "found" => Key::Found,
        "fields" => Key::Fields,
        ERROR => Key::Error,
        _ => Key::Unknown,
    };
    let mut reader = Reader::new(body);
    let (mut found, mut fields, mut error, mut repeated) = (None, None, None, false);
    let mut first = true;
    while let Some(key) = reader.key(std::mem::take(&mut first), classify).ok_or_else(not_json)? {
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
                repeated |= fields.replace(read_fields(&mut attempt, slots)).is_some();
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
    match (error, found.flatten()) {
        (Some(text), _) => Ok(Reply::Error(text)),
        _ if repeated => Err("the reply gives `found` or `fields` twice".to_owned()),
        (None, None) => Err("the reply has no `found` that is true or false".to_owned()),
        (None, Some(false)) => Ok(Reply::Absent),
        (None, Some(true)) => {
            let values = fields.unwrap_or_else(|| Ok(vec![None; slots.len()]))?;
            match slots.iter().zip(&values).find(|(slot, value)| slot.required && value.is_none()) {
                Some((slot, _)) => {
                    Err(format!("the reply lacks the required field {:?}", slot.name))
                }
                None => Ok(Reply::Found(values)),
            }
        }
    }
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
