//! Numbers and constants as JSON Schema compares them: `1` is `1.0`, and large integers are exact.

use std::fmt;

use serde_json::Value;

/// The nearest double, and the whole part, which tells large integers apart.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Number(f64, i128);

impl Number {
    pub const ZERO: Self = Self(0.0, 0);

    pub fn of(value: &Value) -> Option<Self> {
        let (number, float) = (value.as_number()?, value.as_f64()?);
        Some(Self(float, number.as_i128().unwrap_or(float as i128)))
    }

    fn is_whole(self) -> bool {
        self.0.fract() == 0.0 && self.0.abs() < 1e30
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_whole() { self.1.fmt(f) } else { self.0.fmt(f) }
    }
}

/// The least or the greatest that a number, or a length, may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    pub limit: Number,
    pub is_exclusive: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Low,
    High,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Low, Self::High];

    pub fn tighter(self, a: Option<Bound>, b: Option<Bound>) -> Option<Bound> {
        let (Some(x), Some(y)) = (a, b) else { return a.or(b) };
        let is_first = if x.limit == y.limit {
            x.is_exclusive
        } else {
            (x.limit > y.limit) == (self == Self::Low)
        };
        if is_first { a } else { b }
    }

    /// The same bound on integers, as an inclusive one: above 0 is from 1.
    pub fn on_integers(self, bound: Bound) -> Bound {
        let Number(float, whole) = bound.limit;
        let whole = match (bound.limit.is_whole(), self) {
            _ if float.abs() >= 1e30 => return bound,
            (true, Self::Low) => whole + i128::from(bound.is_exclusive),
            (true, Self::High) => whole - i128::from(bound.is_exclusive),
            (false, Self::Low) => float.ceil() as i128,
            (false, Self::High) => float.floor() as i128,
        };
        Bound { limit: Number(whole as f64, whole), is_exclusive: false }
    }
}

/// JSON that is the same text for equal values. A whole number has no `.` in it.
pub fn canonical(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(","))
        }
        Value::Object(members) => {
            let mut members: Vec<_> = members
                .iter()
                .map(|(key, member)| format!("{key:?}:{}", canonical(member)))
                .collect();
            members.sort_unstable();
            format!("{{{}}}", members.join(","))
        }
        _ => Number::of(value).map_or_else(|| value.to_string(), |number| number.to_string()),
    }
}
