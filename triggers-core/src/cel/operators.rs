//! Arithmetic, `in` and indexing.

use super::budget::{Budget, Fault, OVERFLOW, WRONG_TYPE};
use super::signatures::Arithmetic::{self, Add, Divide, Multiply, Remainder, Subtract};
use super::value::{Value, find};

pub(super) const DIVIDES_BY_ZERO: Fault = "divides by zero";

pub(super) fn arithmetic<'a>(
    operator: Arithmetic,
    left: Value<'a>,
    right: Value<'a>,
    budget: &mut Budget,
) -> Result<Value<'a>, Fault> {
    Ok(match (operator, left, right) {
        // Its value would be zero, but Go's division overflows on the way there.
        (Remainder, Value::Int(i64::MIN), Value::Int(-1)) => return Err(OVERFLOW),
        (_, Value::Int(a), Value::Int(b)) => Value::Int(on_integers(operator, a, b)?),
        (_, Value::Uint(a), Value::Uint(b)) => Value::Uint(on_integers(operator, a, b)?),
        (Add, Value::Double(a), Value::Double(b)) => Value::Double(a + b),
        (Subtract, Value::Double(a), Value::Double(b)) => Value::Double(a - b),
        (Multiply, Value::Double(a), Value::Double(b)) => Value::Double(a * b),
        (Divide, Value::Double(a), Value::Double(b)) => Value::Double(a / b),

        (Add, Value::String(a), Value::String(b)) => {
            budget.bytes(a.len() + b.len())?;
            Value::String([a, b].concat().into())
        }
        (Add, Value::Bytes(a), Value::Bytes(b)) => {
            budget.bytes(a.len() + b.len())?;
            Value::Bytes([a, b].concat().into())
        }
        (Add, Value::List(a), Value::List(b)) => {
            budget.steps(a.len() + b.len())?;
            let items = a.iter().chain(b.iter()).map(|item| item.copy(budget));
            Value::List(items.collect::<Result<_, _>>()?)
        }

        (Add | Subtract, Value::Duration(a), Value::Duration(b)) => {
            Value::Duration(on_integers(operator, a, b)?)
        }
        (Add, Value::Timestamp(time), Value::Duration(nanos))
        | (Add, Value::Duration(nanos), Value::Timestamp(time)) => {
            Value::Timestamp(time.plus(nanos)?)
        }
        (Subtract, Value::Timestamp(time), Value::Duration(nanos)) => {
            Value::Timestamp(time.plus(nanos.checked_neg().ok_or(OVERFLOW)?)?)
        }
        (Subtract, Value::Timestamp(a), Value::Timestamp(b)) => {
            Value::Duration(i64::try_from(a.nanos() - b.nanos()).map_err(|_| OVERFLOW)?)
        }
        _ => return Err(WRONG_TYPE),
    })
}

fn on_integers<N: Into<i128> + TryFrom<i128>>(
    operator: Arithmetic,
    a: N,
    b: N,
) -> Result<N, Fault> {
    let (a, b): (i128, i128) = (a.into(), b.into());
    let result = match operator {
        Add => a + b,
        Subtract => a - b,
        Multiply => a.checked_mul(b).ok_or(OVERFLOW)?,
        Divide => a.checked_div(b).ok_or(DIVIDES_BY_ZERO)?,
        Remainder => a.checked_rem(b).ok_or(DIVIDES_BY_ZERO)?,
    };
    N::try_from(result).map_err(|_| OVERFLOW)
}

pub(super) fn contains<'a>(
    container: &Value<'a>,
    wanted: &Value<'a>,
    budget: &mut Budget,
) -> Result<bool, Fault> {
    match container {
        Value::Map(entries) => Ok(find(entries, wanted, budget)?.is_some()),
        Value::List(items) => {
            for item in items.iter() {
                if wanted.equals(item, budget)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
        _ => Err(WRONG_TYPE),
    }
}

pub(super) fn index<'a>(
    container: &Value<'a>,
    key: &Value<'a>,
    budget: &mut Budget,
) -> Result<Value<'a>, Fault> {
    let found = match container {
        Value::Map(entries) => find(entries, key, budget)?,
        Value::List(items) => {
            let position = key.as_integer().ok_or(WRONG_TYPE)?;
            usize::try_from(position).ok().and_then(|position| items.get(position))
        }
        _ => return Err(WRONG_TYPE),
    };
    found.ok_or("asks for an item or a key that is not there")?.copy(budget)
}
