//! A value as it leaves an evaluation: with its CEL type, or as JSON.

use serde_json::{Map, Number, Value as Json};

use crate::budget::Budget;
use crate::error::EvaluationError::{self, NotFinite, NotJson, UndeclaredNumber};
use crate::value::Value;

/// A value that keeps what JSON would lose: that it is a time, say, or that a list holds doubles.
#[derive(Clone, Debug)]
pub struct TypedValue(pub(crate) Value<'static>);

impl TypedValue {
    /// The value as JSON.
    ///
    /// # Errors
    ///
    /// If JSON cannot hold it.
    pub fn to_json(&self) -> Result<Json, EvaluationError> {
        take_json(&mut self.0.clone(), &mut Budget::new(Budget::EVALUATION))
    }
}

impl From<i64> for TypedValue {
    fn from(number: i64) -> Self {
        Self(Value::Int(number))
    }
}

impl From<f64> for TypedValue {
    fn from(number: f64) -> Self {
        Self(Value::Double(number))
    }
}

#[inline]
pub(crate) fn take_json(
    value: &mut Value<'_>,
    budget: &mut Budget,
) -> Result<Json, EvaluationError> {
    match *value {
        Value::Null => Ok(Json::Null),
        Value::Bool(value) => Ok(value.into()),
        Value::Int(number) => Ok(number.into()),
        Value::Uint(number) => Ok(number.into()),
        Value::Double(number) => Number::from_f64(number).map(Json::Number).ok_or(NotFinite),
        Value::String(ref mut text) => Ok(std::mem::take(text).into_owned().into()),
        Value::List(ref items) => items.iter().map(|item| part_to_json(item, budget)).collect(),
        Value::Map(ref entries) => map_to_json(entries, budget),
        Value::UndeclaredNumber => Err(UndeclaredNumber),
        Value::Bytes(_) | Value::Timestamp(_) | Value::Duration(_) | Value::Type(_) => Err(NotJson),
    }
}

/// A list can hold one large value many times over, and JSON has a copy for each.
fn part_to_json(part: &Value<'_>, budget: &mut Budget) -> Result<Json, EvaluationError> {
    budget.bytes(Budget::STEP + part.as_text().map_or(0, str::len))?;
    take_json(&mut part.clone(), budget)
}

fn map_to_json(
    entries: &[(Value<'_>, Value<'_>)],
    budget: &mut Budget,
) -> Result<Json, EvaluationError> {
    let mut members = Map::new();
    for (key, value) in entries {
        let Json::String(key) = part_to_json(key, budget)? else { return Err(NotJson) };
        members.insert(key, part_to_json(value, budget)?);
    }
    Ok(members.into())
}
