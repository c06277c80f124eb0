//! Arithmetic, `in` and indexing.

use std::borrow::Cow;

use crate::budget::Budget;
use crate::error::EvaluationError::{self, DivisionByZero, NoSuchItem, Overflow, WrongType};
use crate::signatures::Arithmetic::{self, Add, Divide, Multiply, Remainder, Subtract};
use crate::value::{Value, find};

/// The result, for `i64` or `u64`.
macro_rules! on_integers {
    ($operator:expr, $a:expr, $b:expr) => {
        match $operator {
            Add => $a.checked_add($b),
            Subtract => $a.checked_sub($b),
            Multiply => $a.checked_mul($b),
            Divide | Remainder if $b == 0 => return Err(DivisionByZero),
            Divide => $a.checked_div($b),
            Remainder => $a.checked_rem($b),
        }
        .ok_or(Overflow)?
    };
}

#[inline(always)]
pub(crate) fn arithmetic<'a>(
    operator: Arithmetic,
    left: &mut Value<'a>,
    right: &Value<'a>,
    budget: &mut Budget,
) -> Result<Value<'a>, EvaluationError> {
    Ok(match (operator, left, right) {
        (_, &mut Value::Int(a), &Value::Int(b)) => Value::Int(on_integers!(operator, a, b)),
        (_, &mut Value::Uint(a), &Value::Uint(b)) => Value::Uint(on_integers!(operator, a, b)),
        (Add, &mut Value::Double(a), Value::Double(b)) => Value::Double(a + b),
        (Subtract, &mut Value::Double(a), Value::Double(b)) => Value::Double(a - b),
        (Multiply, &mut Value::Double(a), Value::Double(b)) => Value::Double(a * b),
        (Divide, &mut Value::Double(a), Value::Double(b)) => Value::Double(a / b),
        (Add, Value::String(a), Value::String(b)) => {
            budget.bytes(a.len() + b.len())?;
            Value::String(Cow::Owned(joined(std::mem::take(a), b)))
        }
        (_, left, _) => on_other_types(operator, left, right, budget)?,
    })
}

#[inline(always)]
fn joined(start: Cow<'_, str>, end: &str) -> String {
    /// Room for the next `+` of a chain. A step's cost pays for it.
    const SPARE: usize = 32;
    match start {
        Cow::Owned(start) => start + end,
        Cow::Borrowed(start) => {
            String::with_capacity(start.len() + end.len() + SPARE) + start + end
        }
    }
}

fn on_other_types<'a>(
    operator: Arithmetic,
    left: &Value<'a>,
    right: &Value<'a>,
    budget: &mut Budget,
) -> Result<Value<'a>, EvaluationError> {
    Ok(match (operator, left, right) {
        (Add, Value::Bytes(a), Value::Bytes(b)) => {
            budget.bytes(a.len() + b.len())?;
            Value::Bytes([&**a, b].concat().into())
        }
        (Add, Value::List(a), Value::List(b)) => {
            budget.steps(a.len() + b.len())?;
            let items = a.iter().chain(b.iter()).map(|item| item.copy(budget));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        (Add | Subtract, &Value::Duration(a), &Value::Duration(b)) => {
            Value::Duration(on_integers!(operator, a, b))
        }
        (Add, Value::Timestamp(time), &Value::Duration(nanos))
        | (Add, &Value::Duration(nanos), Value::Timestamp(time)) => {
            Value::Timestamp(time.plus(nanos)?)
        }
        (Subtract, Value::Timestamp(time), Value::Duration(nanos)) => {
            Value::Timestamp(time.plus(nanos.checked_neg().ok_or(Overflow)?)?)
        }
        (Subtract, Value::Timestamp(a), Value::Timestamp(b)) => {
            // Go subtracts the whole seconds first, and those alone may overflow.
            (a.unix() - b.unix()).checked_mul(1_000_000_000).ok_or(Overflow)?;
            Value::Duration(i64::try_from(a.nanos() - b.nanos()).map_err(|_| Overflow)?)
        }
        _ => return Err(WrongType),
    })
}

pub(crate) fn contains<'a>(
    container: &Value<'a>,
    wanted: &Value<'a>,
    budget: &mut Budget,
) -> Result<bool, EvaluationError> {
    match container {
        // Go cannot look bytes up in a map, unless it is empty.
        Value::Map(map) if !map.is_empty() && matches!(wanted, Value::Bytes(_)) => Err(WrongType),
        Value::Map(entries) => Ok(find(entries, wanted, budget)?.is_some()),
        Value::List(items) => {
            for item in items.iter() {
                if wanted.equals(item, budget)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
        _ => Err(WrongType),
    }
}

pub(crate) fn index<'a>(
    container: &Value<'a>,
    key: &Value<'a>,
    budget: &mut Budget,
) -> Result<Value<'a>, EvaluationError> {
    let found = match container {
        Value::Map(entries) => find(entries, key, budget)?,
        Value::List(items) => {
            let position = key.as_integer().ok_or(WrongType)?;
            usize::try_from(position).ok().and_then(|position| items.get(position))
        }
        _ => return Err(WrongType),
    };
    found.ok_or(NoSuchItem)?.copy(budget)
}
