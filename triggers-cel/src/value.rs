//! CEL's values, and how they compare.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use crate::budget::Budget;
use crate::error::EvaluationError::{self, WrongType};
use crate::time::Timestamp;
use crate::types::Types;

/// Text is borrowed from the record or the expression wherever it can be.
#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Cow<'a, str>),
    Bytes(Arc<[u8]>),
    Timestamp(Timestamp),
    /// In nanoseconds.
    Duration(i64),
    List(Arc<[Self]>),
    Map(Arc<[(Self, Self)]>),
    Type(&'static str),
    /// A whole number on the record that may be an int or a double. It is an error to use it.
    UndeclaredNumber,
}

pub(crate) const TIMESTAMP: &str = "google.protobuf.Timestamp";
pub(crate) const DURATION: &str = "google.protobuf.Duration";

impl<'a> Value<'a> {
    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) | Self::UndeclaredNumber => "double",
            Self::String(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Timestamp(_) => TIMESTAMP,
            Self::Duration(_) => DURATION,
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Type(_) => "type",
        }
    }

    pub(crate) fn types(&self) -> Types {
        match self {
            Self::Null => Types::NULL,
            Self::Bool(_) => Types::BOOL,
            Self::Int(_) | Self::Uint(_) => Types::INT,
            Self::Double(_) => Types::DOUBLE,
            Self::String(_) => Types::STRING,
            Self::UndeclaredNumber => Types::DYN,
            _ => Types::COMPOUND,
        }
    }

    /// A copy that borrows nothing.
    pub(crate) fn detached(&self, budget: &mut Budget) -> Result<Value<'static>, EvaluationError> {
        budget.steps(1)?;
        Ok(match *self {
            Self::Null => Value::Null,
            Self::Bool(value) => Value::Bool(value),
            Self::Int(value) => Value::Int(value),
            Self::Uint(value) => Value::Uint(value),
            Self::Double(value) => Value::Double(value),
            Self::Timestamp(value) => Value::Timestamp(value),
            Self::Duration(value) => Value::Duration(value),
            Self::Type(name) => Value::Type(name),
            Self::UndeclaredNumber => Value::UndeclaredNumber,
            Self::Bytes(ref bytes) => Value::Bytes(Arc::clone(bytes)),
            Self::String(ref text) => {
                budget.bytes(text.len())?;
                Value::String(Cow::Owned(text.to_string()))
            }
            Self::List(ref items) => Value::List(
                items.iter().map(|item| item.detached(budget)).collect::<Result<_, _>>()?,
            ),
            Self::Map(ref entries) => {
                let entry = |(key, value): &(Self, Self)| {
                    Ok((key.detached(budget)?, value.detached(budget)?))
                };
                Value::Map(entries.iter().map(entry).collect::<Result<_, EvaluationError>>()?)
            }
        })
    }

    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::Null)
    }

    /// Clones the value, and charges the budget for owned text. It fails on an undeclared number.
    pub(crate) fn copy(&self, budget: &mut Budget) -> Result<Self, EvaluationError> {
        match self {
            Self::String(Cow::Owned(text)) => budget.bytes(text.len())?,
            Self::UndeclaredNumber => return Err(EvaluationError::UndeclaredNumber),
            _ => {}
        }
        Ok(self.clone())
    }

    /// Values of different types are unequal, except for numbers.
    #[inline]
    pub(crate) fn equals(
        &self,
        other: &Self,
        budget: &mut Budget,
    ) -> Result<bool, EvaluationError> {
        budget.steps(1)?;
        match (self, other) {
            // Most texts that differ do so in one of these two, which are quicker than `memcmp`.
            (Self::String(a), Self::String(b))
                if a.len() != b.len() || a.bytes().next() != b.bytes().next() =>
            {
                Ok(false)
            }
            (Self::String(a), Self::String(b)) => {
                budget.bytes(a.len())?;
                Ok(a == b)
            }
            (Self::String(_), Self::Null) => Ok(false),
            _ => self.equals_in_general(other, budget),
        }
    }

    fn equals_in_general(
        &self,
        other: &Self,
        budget: &mut Budget,
    ) -> Result<bool, EvaluationError> {
        Ok(match (self, other) {
            (Self::UndeclaredNumber, _) | (_, Self::UndeclaredNumber) => {
                return Err(EvaluationError::UndeclaredNumber);
            }
            (Self::Null, Self::Null) => true,
            (Self::Type(a), Self::Type(b)) => a == b,
            (Self::List(a), Self::List(b)) if a.len() == b.len() => {
                for (a, b) in a.iter().zip(b.iter()) {
                    if !a.equals(b, budget)? {
                        return Ok(false);
                    }
                }
                true
            }
            (Self::Map(a), Self::Map(b)) if a.len() == b.len() => {
                for (key, value) in a.iter() {
                    match find(b, key, budget)? {
                        Some(other) if value.equals(other, budget)? => {}
                        _ => return Ok(false),
                    }
                }
                true
            }
            _ => self.order(other, budget)? == Some(Ordering::Equal),
        })
    }

    /// `None` if the two have no order: their types differ, or one is NaN.
    #[inline]
    pub(crate) fn order(
        &self,
        other: &Self,
        budget: &mut Budget,
    ) -> Result<Option<Ordering>, EvaluationError> {
        Ok(match (self, other) {
            (Self::Int(a), Self::Int(b)) => Some(a.cmp(b)),
            (Self::Double(a), Self::Double(b)) => a.partial_cmp(b),
            (Self::Bool(a), Self::Bool(b)) => Some(a.cmp(b)),
            (Self::Duration(a), Self::Duration(b)) => Some(a.cmp(b)),
            (Self::Timestamp(a), Self::Timestamp(b)) => Some(a.nanos().cmp(&b.nanos())),
            (Self::String(a), Self::String(b)) => {
                budget.bytes(a.len().min(b.len()))?;
                Some(a.cmp(b))
            }
            (Self::Bytes(a), Self::Bytes(b)) => {
                budget.bytes(a.len().min(b.len()))?;
                Some(a.cmp(b))
            }
            // As in Go, an integer is rounded to be compared with a double.
            (Self::Double(_), _) | (_, Self::Double(_)) => {
                self.as_double().zip(other.as_double()).and_then(|(a, b)| a.partial_cmp(&b))
            }
            _ => self.as_integer().zip(other.as_integer()).map(|(a, b)| a.cmp(&b)),
        })
    }

    pub(crate) fn as_double(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Uint(number) => Some(number as f64),
            Self::Double(number) => Some(number),
            _ => None,
        }
    }

    /// Any number that is exactly a whole one, as an index or a key must be.
    pub(crate) fn as_integer(&self) -> Option<i128> {
        match *self {
            Self::Int(number) => Some(number.into()),
            Self::Uint(number) => Some(number.into()),
            Self::Double(number) if number.fract() == 0.0 && number > i64::MIN as f64 => {
                Some(number as i128)
            }
            _ => None,
        }
    }

    pub(crate) fn as_bool(&self) -> Result<bool, EvaluationError> {
        if let Self::Bool(value) = self { Ok(*value) } else { Err(WrongType) }
    }

    pub(crate) fn as_text(&self) -> Result<&str, EvaluationError> {
        if let Self::String(text) = self { Ok(text) } else { Err(WrongType) }
    }
}

/// The value under `key`. A key of the very same type is preferred to an equal number.
pub(crate) fn find<'m, 'a>(
    entries: &'m [(Value<'a>, Value<'a>)],
    key: &Value<'a>,
    budget: &mut Budget,
) -> Result<Option<&'m Value<'a>>, EvaluationError> {
    let mut found = None;
    for (other, value) in entries {
        if key.equals(other, budget)? && key.as_integer() == other.as_integer() {
            if key.type_name() == other.type_name() {
                return Ok(Some(value));
            }
            if found.is_none() || matches!(other, Value::Int(_)) {
                found = Some(value);
            }
        }
    }
    Ok(found)
}
