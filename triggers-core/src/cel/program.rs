//! Reads a record's fields by their declared types, and gives an expression's value.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::{Map, Number, Value as Json};

use super::budget::{Budget, Fault, WRONG_TYPE};
use super::evaluate::evaluate;
use super::tree::Node;
use super::value::{UNDECLARED_NUMBER, Value};
use crate::field_type::FieldType;
use crate::wire::number::whole_number;

/// An expression that is ready to run on any number of records.
#[derive(Debug)]
pub(crate) struct Program {
    pub(super) root: Arc<Node>,
    pub(super) inputs: Vec<Input>,
}

#[derive(Debug)]
pub(super) struct Input {
    pub(super) name: String,
    pub(super) declared: Option<FieldType>,
    pub(super) is_optional: bool,
    pub(super) numbers: Numbers,
}

/// How to read a number in one field.
#[derive(Clone, Copy, Debug)]
pub(super) enum Numbers {
    Of(FieldType),
    /// Its type makes no difference to the expression.
    AsWritten,
    /// The expression takes no number there.
    Refused,
}

impl Program {
    /// The error completes "the expression ..", and shows no value of the record's.
    pub(crate) fn evaluate(&self, record: &Map<String, Json>) -> Result<Json, Fault> {
        let read = |index: usize, budget: &mut Budget| {
            let input = &self.inputs[index];
            input.read(record.get(&input.name), budget)
        };
        match evaluate(&self.root, &read, &mut { Budget::WHOLE })? {
            Value::Null => Ok(Json::Null),
            Value::Bool(value) => Ok(value.into()),
            Value::Int(number) => Ok(number.into()),
            Value::Uint(number) => Ok(number.into()),
            Value::Double(number) => {
                Number::from_f64(number).map(Json::Number).ok_or("gives NaN or infinity")
            }
            Value::String(text) => Ok(text.into_owned().into()),
            _ => Err("does not give a flat scalar"),
        }
    }
}

impl Input {
    #[inline]
    fn read<'a>(&self, json: Option<&'a Json>, budget: &mut Budget) -> Result<Value<'a>, Fault> {
        const NOT_AS_DECLARED: Fault = "reads a field whose value is not of its declared type";
        match (json.unwrap_or(&Json::Null), self.declared) {
            (Json::String(text), Some(FieldType::String)) => Ok(Value::String(Cow::Borrowed(text))),
            (Json::Bool(value), Some(FieldType::Bool)) => Ok(Value::Bool(*value)),
            (Json::Number(number), _) => {
                let int = || whole_number(number)?.try_into().ok().map(Value::Int);
                let double = || number.as_f64().map(Value::Double);
                match self.numbers {
                    Numbers::Of(FieldType::Int) => int().ok_or(NOT_AS_DECLARED),
                    Numbers::Of(FieldType::Double) => double().ok_or(NOT_AS_DECLARED),
                    Numbers::Of(_) => Err(NOT_AS_DECLARED),
                    Numbers::AsWritten => {
                        let uint = || number.as_u64().map(Value::Uint);
                        int().or_else(uint).or_else(double).ok_or(WRONG_TYPE)
                    }
                    Numbers::Refused => Err(UNDECLARED_NUMBER),
                }
            }
            (Json::Null, Some(_)) if !self.is_optional => {
                Err("reads a required field that is missing")
            }
            (json @ Json::Null, _) | (json, None) => undeclared(json, budget),
            _ => Err(NOT_AS_DECLARED),
        }
    }
}

fn undeclared<'a>(json: &'a Json, budget: &mut Budget) -> Result<Value<'a>, Fault> {
    budget.steps(1)?;
    Ok(match json {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(*value),
        Json::String(text) => Value::String(Cow::Borrowed(text)),
        Json::Number(number) => match number.as_f64() {
            Some(number) if number.fract() != 0.0 => Value::Double(number),
            _ => Value::UndeclaredNumber,
        },
        Json::Array(items) => {
            let items = items.iter().map(|item| undeclared(item, budget));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        Json::Object(members) => {
            let entry = |(key, value): (&'a String, _)| {
                Ok((Value::String(key.into()), undeclared(value, budget)?))
            };
            Value::Map(members.iter().map(entry).collect::<Result<_, Fault>>()?)
        }
    })
}
