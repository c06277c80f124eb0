//! Applies a function to its operands' values.

use std::cmp::Ordering;

use crate::budget::Budget;
use crate::convert::convert;
use crate::error::EvaluationError::{self, Overflow, WrongType};
use crate::operators::{arithmetic, contains, index};
use crate::pattern;
use crate::signatures::Function;
use crate::value::Value;

/// Finding a time zone by its name.
const COST_OF_A_ZONE: usize = 4 * Budget::STEP;

pub(crate) fn unary<'a>(
    function: Function,
    operand: &mut Value<'a>,
    budget: &mut Budget,
) -> Result<Value<'a>, EvaluationError> {
    let size = |count: usize| Value::Int(count as i64);
    Ok(match (function, &*operand) {
        (Function::Not, Value::Bool(value)) => Value::Bool(!value),
        (Function::Negate, Value::Int(number)) => Value::Int(number.checked_neg().ok_or(Overflow)?),
        (Function::Negate, Value::Double(number)) => Value::Double(-number),
        // No overload says so, but cel-go negates a `dyn` that holds a duration.
        (Function::Negate, Value::Duration(nanos)) => {
            Value::Duration(nanos.checked_neg().ok_or(Overflow)?)
        }
        (Function::Size, Value::String(text)) => {
            budget.bytes(text.len())?;
            size(text.chars().count())
        }
        (Function::Size, Value::Bytes(bytes)) => size(bytes.len()),
        (Function::Size, Value::List(items)) => size(items.len()),
        (Function::Size, Value::Map(entries)) => size(entries.len()),
        (Function::Type, value) => Value::Type(value.type_name()),
        (Function::Dyn, _) => operand.take(),
        (Function::Convert(conversion), _) => return convert(conversion, operand, budget),
        (Function::Get(part), Value::Timestamp(time)) => Value::Int(time.part(part, 0)),
        (Function::Get(part), &Value::Duration(nanos)) => Value::Int(part.of_duration(nanos)?),
        _ => return Err(WrongType),
    })
}

/// A function of two operands that is not a [`test`].
#[inline(always)]
pub(crate) fn binary<'a>(
    function: Function,
    left: &mut Value<'a>,
    right: &Value<'a>,
    budget: &mut Budget,
) -> Result<Value<'a>, EvaluationError> {
    match (function, left) {
        (Function::Arithmetic(operator), left) => arithmetic(operator, left, right, budget),
        (Function::Index, left) => index(left, right, budget),
        (Function::Get(part), Value::Timestamp(time)) => {
            let zone = right.as_text()?;
            budget.bytes(COST_OF_A_ZONE + zone.len())?;
            Ok(Value::Int(time.part(part, time.offset_in(zone)?)))
        }
        _ => Err(WrongType),
    }
}

#[inline(always)]
pub(crate) fn test<'a>(
    function: Function,
    left: &Value<'a>,
    right: &Value<'a>,
    budget: &mut Budget,
) -> Result<bool, EvaluationError> {
    Ok(match function {
        Function::Less => order(left, right, budget)?.is_some_and(Ordering::is_lt),
        Function::LessOrEqual => order(left, right, budget)?.is_some_and(Ordering::is_le),
        Function::Greater => order(left, right, budget)?.is_some_and(Ordering::is_gt),
        Function::GreaterOrEqual => order(left, right, budget)?.is_some_and(Ordering::is_ge),
        Function::Equals => left.equals(right, budget)?,
        Function::NotEquals => !left.equals(right, budget)?,
        Function::In => contains(right, left, budget)?,
        _ => search(function, left.as_text()?, right.as_text()?, budget)?,
    })
}

/// NaN is neither less nor more than anything. Any other two values without an order are an error.
#[inline(always)]
fn order<'a>(
    left: &Value<'a>,
    right: &Value<'a>,
    budget: &mut Budget,
) -> Result<Option<Ordering>, EvaluationError> {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => Ok(Some(a.cmp(b))),
        (Value::Double(a), Value::Double(b)) => Ok(a.partial_cmp(b)),
        _ => order_in_general(left, right, budget),
    }
}

fn order_in_general<'a>(
    left: &Value<'a>,
    right: &Value<'a>,
    budget: &mut Budget,
) -> Result<Option<Ordering>, EvaluationError> {
    let is_nan = |value: &Value<'_>| matches!(value, Value::Double(number) if number.is_nan());
    match left.order(right, budget)? {
        None if matches!(left, Value::Null | Value::List(_) | Value::Map(_) | Value::Type(_)) => {
            Err(WrongType)
        }
        None if !is_nan(left) && !is_nan(right) => Err(WrongType),
        order => Ok(order),
    }
}

fn search(
    function: Function,
    text: &str,
    part: &str,
    budget: &mut Budget,
) -> Result<bool, EvaluationError> {
    budget.bytes(part.len())?;
    Ok(match function {
        Function::StartsWith => text.starts_with(part),
        Function::EndsWith => text.ends_with(part),
        Function::Contains => {
            budget.bytes(text.len())?;
            text.contains(part)
        }
        Function::Matches => pattern::from_record(part, budget)?.is_match(text, budget)?,
        _ => return Err(WrongType),
    })
}
