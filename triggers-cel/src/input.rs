//! Reads one field of a record by its declared types.

use std::borrow::Cow;
use std::collections::HashMap;

use serde_json::{Map, Number, Value as Json};

use crate::budget::Budget;
use crate::error::EvaluationError::{self, MissingField, NotAsDeclared, UndeclaredNumber};
use crate::typed_value::TypedValue;
use crate::types::Types;
use crate::value::Value;

/// The fields that an expression reads, by name.
pub type Record = Map<String, Json>;

/// Where one evaluation gets its fields.
pub(crate) struct Source<'a> {
    /// One for each of the expression's names.
    pub(crate) inputs: &'a [Input],
    pub(crate) record: &'a Record,
    pub(crate) typed: Option<&'a HashMap<String, TypedValue>>,
}

impl<'a> Source<'a> {
    #[inline(always)]
    pub(crate) fn read(
        &self,
        name: usize,
        budget: &mut Budget,
    ) -> Result<Value<'a>, EvaluationError> {
        let input = &self.inputs[name];
        match self.typed.and_then(|typed| typed.get(&input.name)) {
            Some(TypedValue(value)) => input.read_typed(value, budget),
            None => input.read(self.record.get(&input.name), budget),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Input {
    pub(crate) name: String,
    /// Its type, if it has just one and that is a scalar.
    scalar: Option<Types>,
    is_optional: bool,
    numbers: Numbers,
}

/// How to read a number in one field.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Numbers {
    Int,
    Double,
    /// Its type makes no difference to the expression.
    AsWritten,
    /// The expression takes no number there, or would have to guess its type.
    Refused,
}

impl Input {
    pub(crate) fn new(name: String, types: Types, numbers: Numbers) -> Self {
        let (scalar, is_optional) = (types.only_scalar(), types.intersects(Types::NULL));
        Self { name, scalar, is_optional, numbers }
    }

    #[inline(always)]
    fn read<'a>(
        &self,
        json: Option<&'a Json>,
        budget: &mut Budget,
    ) -> Result<Value<'a>, EvaluationError> {
        match (json.unwrap_or(&Json::Null), self.scalar) {
            (Json::String(text), Some(Types::STRING)) => Ok(Value::String(Cow::Borrowed(text))),
            (Json::Bool(value), Some(Types::BOOL)) => Ok(Value::Bool(*value)),
            (Json::Number(number), _) => self.number(number),
            (Json::Null, Some(_)) if !self.is_optional => Err(MissingField),
            (json @ Json::Null, _) | (json, None) => undeclared(json, budget),
            _ => Err(NotAsDeclared),
        }
    }

    #[inline(always)]
    fn number<'a>(&self, number: &Number) -> Result<Value<'a>, EvaluationError> {
        let int = || whole(number).map(Value::Int);
        let double = || number.as_f64().map(Value::Double);
        let value = match self.numbers {
            Numbers::Int => int(),
            Numbers::Double => double(),
            Numbers::AsWritten => {
                int().or_else(|| number.as_u64().map(Value::Uint)).or_else(double)
            }
            Numbers::Refused if self.scalar.is_none() => return Err(UndeclaredNumber),
            Numbers::Refused => None,
        };
        value.ok_or(NotAsDeclared)
    }

    /// Reads a value that an earlier expression gave.
    fn read_typed<'a>(
        &self,
        value: &Value<'a>,
        budget: &mut Budget,
    ) -> Result<Value<'a>, EvaluationError> {
        match (value, self.scalar) {
            (Value::Null, _) => self.read(None, budget),
            // `Types` has no uint, so one is declared as an int and is read as one.
            (&Value::Uint(number), Some(Types::INT)) => self.number(&number.into()),
            (_, Some(scalar)) if scalar != value.types() => Err(NotAsDeclared),
            _ => value.copy(budget),
        }
    }
}

/// A float counts if it has no fraction, unless it is so large that it may be a rounded id.
#[inline]
fn whole(number: &Number) -> Option<i64> {
    const EXACT: f64 = (1_u64 << 53) as f64;
    let is_whole = |float: &f64| float.abs() < EXACT && float.fract() == 0.0;
    number.as_i64().or_else(|| number.as_f64().filter(is_whole).map(|float| float as i64))
}

fn undeclared<'a>(json: &'a Json, budget: &mut Budget) -> Result<Value<'a>, EvaluationError> {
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
                undeclared(value, budget).map(|value| (Value::String(key.into()), value))
            };
            Value::Map(members.iter().map(entry).collect::<Result<_, _>>()?)
        }
    })
}
