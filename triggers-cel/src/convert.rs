//! `int()`, `string()` and the other conversions, which read and write text as Go's `strconv` does.

use crate::budget::Budget;
use crate::error::EvaluationError::{
    self, Hexadecimal, InvalidText, InvalidUtf8, Overflow, WrongType,
};
use crate::signatures::Conversion as To;
use crate::time::{self, Timestamp};
use crate::value::Value;

/// At worst, a double and its digits are converted with arithmetic on numbers of a thousand bits.
const COST_OF_EXACT_DIGITS: usize = 32 * Budget::STEP;

pub(crate) fn convert<'a>(
    to: To,
    value: &mut Value<'a>,
    budget: &mut Budget,
) -> Result<Value<'a>, EvaluationError> {
    let text = |text: String| Value::String(text.into());
    Ok(match (to, &*value) {
        (To::Bool, Value::Bool(_))
        | (To::Bytes, Value::Bytes(_))
        | (To::Duration, Value::Duration(_))
        | (To::Int, Value::Int(_))
        | (To::String, Value::String(_))
        | (To::Timestamp, Value::Timestamp(_))
        | (To::Uint, Value::Uint(_)) => value.take(),

        (_, Value::String(text)) => {
            budget.bytes(cost_of_parsing(to, text))?;
            from_text(to, text)?
        }
        (To::Double, number) => Value::Double(number.as_double().ok_or(WrongType)?),
        (To::Timestamp, &Value::Int(seconds)) => Value::Timestamp(Timestamp::from_unix(seconds)?),

        (To::Int, &Value::Uint(number)) => Value::Int(number.try_into().map_err(|_| Overflow)?),
        (To::Int, &Value::Double(number)) if number.abs() < 2_f64.powi(63) => {
            Value::Int(number as i64)
        }
        (To::Int, &Value::Duration(nanos)) => Value::Int(nanos),
        (To::Int, Value::Timestamp(time)) => Value::Int(time.unix()),
        (To::Uint, &Value::Int(number)) => Value::Uint(number.try_into().map_err(|_| Overflow)?),
        (To::Uint, &Value::Double(number)) if (0.0..2_f64.powi(64)).contains(&number) => {
            Value::Uint(number as u64)
        }
        (To::Int | To::Uint, Value::Double(_)) => return Err(Overflow),

        (To::String, Value::Bool(value)) => text(value.to_string()),
        (To::String, &Value::Int(number)) => text(itoa::Buffer::new().format(number).to_owned()),
        (To::String, &Value::Uint(number)) => text(number.to_string()),
        (To::String, &Value::Double(number)) => {
            budget.bytes(COST_OF_EXACT_DIGITS)?;
            text(double_to_text(number))
        }
        (To::String, &Value::Duration(nanos)) => text(format!("{}s", time::in_seconds(nanos))),
        (To::String, Value::Timestamp(time)) => text(time.to_string()),
        (To::String, Value::Bytes(bytes)) => {
            budget.bytes(bytes.len())?;
            text(String::from_utf8(bytes.to_vec()).map_err(|_| InvalidUtf8)?)
        }
        _ => return Err(WrongType),
    })
}

fn cost_of_parsing(to: To, text: &str) -> usize {
    /// So many digits fit in 64 bits.
    const SHORT: usize = 19;
    match to {
        To::Double if text.len() > SHORT => 4 * (COST_OF_EXACT_DIGITS + text.len()),
        To::Double | To::Duration => 4 * text.len(),
        _ => text.len(),
    }
}

fn from_text(to: To, text: &str) -> Result<Value<'static>, EvaluationError> {
    Ok(match (to, text) {
        (To::Bool, "1" | "t" | "T" | "true" | "True" | "TRUE") => Value::Bool(true),
        (To::Bool, "0" | "f" | "F" | "false" | "False" | "FALSE") => Value::Bool(false),
        (To::Bytes, _) => Value::Bytes(text.as_bytes().into()),
        (To::Double, _) => Value::Double(text_to_double(text)?),
        (To::Duration, _) => Value::Duration(time::parse_duration(text)?),
        (To::Int, _) => Value::Int(text.parse().map_err(|_| InvalidText)?),
        (To::Timestamp, _) => Value::Timestamp(Timestamp::parse(text)?),
        (To::Uint, _) if !text.starts_with('+') => {
            Value::Uint(text.parse().map_err(|_| InvalidText)?)
        }
        _ => return Err(InvalidText),
    })
}

fn text_to_double(text: &str) -> Result<f64, EvaluationError> {
    if text.contains(['x', 'X']) {
        return Err(Hexadecimal);
    }
    // Go takes a `_` between two digits.
    let is_digit = |letter: char| letter.is_ascii_digit();
    let is_between_digits = |(at, _): (usize, _)| {
        text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit)
    };
    if !text.match_indices('_').all(is_between_digits) {
        return Err(InvalidText);
    }
    match text.replace('_', "").parse::<f64>() {
        Ok(number) if number.is_infinite() && text.contains(is_digit) => Err(Overflow),
        Ok(number) if !(number.is_nan() && text.starts_with(['+', '-'])) => Ok(number),
        _ => Err(InvalidText),
    }
}

/// Go's `%g`: the shortest digits, with an exponent from a million up and below a ten-thousandth.
fn double_to_text(number: f64) -> String {
    if number.is_infinite() {
        return if number > 0.0 { "+Inf" } else { "-Inf" }.to_owned();
    }
    let shortest = format!("{number:e}");
    let (digits, exponent) = shortest.split_once('e').unwrap_or_default();
    let Ok(exponent) = exponent.parse::<i32>() else { return shortest };
    // Between two texts that are as short and as near, Rust takes the larger and Go the even one.
    // With a fixed number of decimals, Rust takes the even one too.
    let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let is_exact = |text: &String| text.parse() == Ok(number);
    if (-4..6).contains(&exponent) {
        let decimals = decimals.saturating_add_signed(-exponent as isize);
        let even = Some(format!("{number:.decimals$}")).filter(is_exact);
        return even.unwrap_or_else(|| number.to_string());
    }
    let even = Some(format!("{number:.decimals$e}")).filter(is_exact);
    let digits = even.as_ref().and_then(|even| even.split('e').next()).unwrap_or(digits);
    format!("{digits}e{exponent:+03}")
}
