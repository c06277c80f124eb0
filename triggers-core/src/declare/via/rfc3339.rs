//! A time as text. chrono keeps the calendar. Its parser takes leap seconds, lower case and more
//! that Go refuses, so the layout is read here.

use std::ops::Range;
use std::time::SystemTime;

use chrono::{DateTime, Datelike, NaiveDate, Timelike};

use super::time::Moment;
use super::{Adapter, FromWire, ToWire};
use crate::declare::wire::{Output, Sent, Unsendable, Value};

/// A time as a `string` such as `2023-11-14T22:13:20Z`. It reads what Go's `time.RFC3339` does, at
/// any offset, and writes UTC.
#[derive(Debug)]
pub struct Rfc3339;

impl Adapter for Rfc3339 {
    type Wire = String;

    const EXPECTED: &'static str = "an RFC 3339 time";
    const FORMAT: Option<&'static str> = Some("rfc3339");
}

impl<T: TryFrom<SystemTime>> FromWire<T> for Rfc3339 {
    fn from_wire(text: String) -> Option<T> {
        parse(&text)?.to()
    }

    fn __read(value: Value<'_, '_>) -> Option<T> {
        value.text(parse)?.to()
    }
}

impl<T: Clone + TryInto<SystemTime>> ToWire<T> for Rfc3339 {
    fn to_wire(time: &T) -> Option<String> {
        let mut buffer = LAYOUT;
        let quoted = str::from_utf8(print(Moment::of(time)?, &mut buffer)?).ok()?;
        Some(quoted.trim_matches('"').to_owned())
    }

    fn __write(time: &T, output: Output<'_, '_>) -> Sent {
        let mut buffer = LAYOUT;
        let quoted = Moment::of(time).and_then(|moment| print(moment, &mut buffer));
        output.quoted_ascii(quoted.ok_or(Unsendable::NoWireForm)?)
    }
}

fn parse(text: &str) -> Option<Moment> {
    let mut text = Digits(text.as_bytes());
    let year = text.number_before::<4>(b'-')?;
    let (month, day) = (text.number_before::<2>(b'-')?, text.number_before::<2>(b'T')?);
    // Go takes an hour of one digit, a comma before the fraction, and an offset of up to 24:60.
    let hour = text.number_before::<2>(b':').or_else(|| text.number_before::<1>(b':'))?;
    let (minute, second) = (text.number_before::<2>(b':')?, text.number::<2>()?);
    let nanos = text.fraction()?;
    let offset = match *text.0 {
        [b'Z'] => 0,
        [sign @ (b'+' | b'-'), _, _, _, _, _] => {
            let mut offset = Digits(&text.0[1..]);
            let hours = offset.number_before::<2>(b':').filter(|&hours| hours <= 24)?;
            let minutes = offset.number::<2>().filter(|&minutes| minutes <= 60)?;
            i64::from(hours * 3600 + minutes * 60) * if sign == b'-' { -1 } else { 1 }
        }
        _ => return None,
    };
    let date = NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)?;
    let local = date.and_hms_opt(hour, minute, second)?;
    Some(Moment { seconds: local.and_utc().timestamp() - offset, nanos })
}

/// The text that is left to read. Each method moves on only if it succeeds.
struct Digits<'a>(&'a [u8]);

impl Digits<'_> {
    fn number<const LENGTH: usize>(&mut self) -> Option<u32> {
        let (digits, rest) = self.0.split_first_chunk::<LENGTH>()?;
        let number = value_of(digits)?;
        self.0 = rest;
        Some(number)
    }

    fn number_before<const LENGTH: usize>(&mut self, separator: u8) -> Option<u32> {
        let (digits, rest) = self.0.split_first_chunk::<LENGTH>()?;
        let (number, rest) = (value_of(digits)?, rest.strip_prefix(&[separator])?);
        self.0 = rest;
        Some(number)
    }

    /// In nanoseconds. Any digit after the ninth is dropped.
    fn fraction(&mut self) -> Option<u32> {
        let [b'.' | b',', rest @ ..] = self.0 else { return Some(0) };
        let length = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let kept = rest.get(..length.min(9)).filter(|kept| !kept.is_empty())?;
        self.0 = &rest[length..];
        Some(value_of(kept)? * 10_u32.pow(9 - kept.len() as u32))
    }
}

fn value_of(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |number, &digit| Some(number * 10 + char::from(digit).to_digit(10)?))
}

const LAYOUT: [u8; 32] = *br#""0000-00-00T00:00:00.000000000Z""#;

/// Fills in a copy of [`LAYOUT`], and keeps 0, 3, 6 or 9 digits of the fraction.
fn print(Moment { seconds, nanos }: Moment, text: &mut [u8; 32]) -> Option<&[u8]> {
    let time = DateTime::from_timestamp(seconds, 0)?.naive_utc();
    let mut put = |place: Range<usize>, mut number: u32| {
        for digit in text[place].iter_mut().rev() {
            *digit = b'0' + (number % 10) as u8;
            number /= 10;
        }
    };
    put(1..5, time.year().try_into().ok()?);
    put(6..8, time.month());
    put(9..11, time.day());
    put(12..14, time.hour());
    put(15..17, time.minute());
    put(18..20, time.second());
    if nanos != 0 {
        put(21..30, nanos);
    }
    let end = match nanos {
        0 => 20,
        _ if nanos % 1_000_000 == 0 => 24,
        _ if nanos % 1_000 == 0 => 27,
        _ => 30,
    };
    text[end..end + 2].copy_from_slice(br#"Z""#);
    Some(&text[..end + 2])
}
