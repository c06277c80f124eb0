//! Exact conversions between JSON numbers, integers and floats.

/// Every integer up to this size has an exact `f64`, whoever reads it.
pub(crate) const MAX_EXACT_DOUBLE: u128 = 1 << 53;

/// The value of a JSON number that is whole, however it is spelt (`5.0`, `1e3`, `120e-1`).
///
/// It works on the digits, because a float would round `9007199254740993.0` and hide the fraction
/// of `5.0000000000000000001`.
pub(super) fn whole_value(number: &str) -> Option<i128> {
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [units, fraction].concat();
    let significant = digits.trim_end_matches('0');
    if matches!(significant, "" | "-") {
        return Some(0);
    }
    let zeros = i64::try_from(digits.len() - significant.len()).ok()?;
    let scale =
        i64::from(exponent.parse::<i32>().ok()?) + zeros - i64::try_from(fraction.len()).ok()?;
    significant.parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(scale.try_into().ok()?)?)
}

/// Whether a finite `float` has no fraction. Unlike `fract`, this needs no call into libm.
#[inline]
pub(super) fn is_whole(float: f64) -> bool {
    float.abs() >= MAX_EXACT_DOUBLE as f64 || float as i64 as f64 == float
}

/// A finite `float` as an integer, if it is one. Sizes past `i128` saturate, and so fail any
/// later check of range.
pub(crate) fn whole_float(float: f64) -> Option<i128> {
    is_whole(float).then_some(float as i128)
}

/// The value of a JSON number that is whole. A large float is not: it may be a rounded id.
#[cfg(feature = "flow")]
#[inline]
pub(crate) fn whole_number(number: &serde_json::Number) -> Option<i128> {
    let is_exact = |float: &f64| float.abs() < MAX_EXACT_DOUBLE as f64;
    number.as_i128().or_else(|| whole_float(number.as_f64().filter(is_exact)?))
}

#[cfg(test)]
mod tests {
    use super::whole_value;

    #[test]
    fn whole_numbers_are_exact_in_every_spelling() {
        for (text, value) in [
            ("5", 5),
            ("5.00", 5),
            ("-1E3", -1000),
            ("120e-1", 12),
            ("0.05e+2", 5),
            ("-0.0e99999999999", 0),
            ("9007199254740993.0", 9_007_199_254_740_993),
        ] {
            assert_eq!(whole_value(text), Some(value), "{text}");
        }
    }

    #[test]
    fn fractions_and_giants_are_not_whole() {
        for text in ["1.5", "5.0000000000000000001", "1e-1", "1e400", "1e99999999999"] {
            assert_eq!(whole_value(text), None, "{text}");
        }
    }
}
