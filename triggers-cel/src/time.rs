//! Timestamps and durations, as Go's `time` package reads and writes them.

use std::fmt;
use std::ops::RangeInclusive;

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};

use crate::error::EvaluationError::{
    self, InvalidDuration, InvalidTimeZone, InvalidTimestamp, Overflow, WrongType,
};

const SECOND: i64 = 1_000_000_000;
/// From the year 1 to the year 9999.
const UNIX_SECONDS: RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;
/// After 400 years, dates and weekdays repeat.
const FOUR_CENTURIES: i64 = 146_097 * 86_400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Year,
    Month,
    DayOfYear,
    DayOfMonth,
    Date,
    DayOfWeek,
    Hours,
    Minutes,
    Seconds,
    Milliseconds,
}

impl Part {
    pub(crate) fn is_of_a_duration(self) -> bool {
        self.of_duration(0).is_ok()
    }

    /// The whole duration, in this unit.
    pub(crate) fn of_duration(self, nanos: i64) -> Result<i64, EvaluationError> {
        match self {
            Self::Hours => Ok(in_units(nanos, 3600 * SECOND) as i64),
            Self::Minutes => Ok(in_units(nanos, 60 * SECOND) as i64),
            Self::Seconds => Ok(in_seconds(nanos) as i64),
            Self::Milliseconds => Ok(nanos / 1_000_000),
            _ => Err(WrongType),
        }
    }
}

/// Converts the whole units and the remainder separately, so that it rounds as Go does.
fn in_units(nanos: i64, unit: i64) -> f64 {
    (nanos / unit) as f64 + (nanos % unit) as f64 / unit as f64
}

pub(crate) fn in_seconds(nanos: i64) -> f64 {
    in_units(nanos, SECOND)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timestamp {
    unix: i64,
    nanosecond: u32,
    /// The seconds east of UTC that it was written with. Only `string()` shows them.
    offset: i32,
}

impl Timestamp {
    pub(crate) const EPOCH: Self = Self { unix: 0, nanosecond: 0, offset: 0 };

    pub(crate) fn from_unix(unix: i64) -> Result<Self, EvaluationError> {
        if UNIX_SECONDS.contains(&unix) { Ok(Self { unix, ..Self::EPOCH }) } else { Err(Overflow) }
    }

    pub(crate) fn parse(text: &str) -> Result<Self, EvaluationError> {
        let (time, offset) = parse_rfc_3339(text).ok_or(InvalidTimestamp)?;
        let epoch = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
        let nanos = time.duration_since(epoch).as_nanos() - i128::from(i64::from(offset) * SECOND);
        Self::from_nanos(nanos, offset)
    }

    fn from_nanos(nanos: i128, offset: i32) -> Result<Self, EvaluationError> {
        let (unix, nanosecond) = (nanos.div_euclid(SECOND.into()), nanos.rem_euclid(SECOND.into()));
        Ok(Self { nanosecond: nanosecond as u32, offset, ..Self::from_unix(unix as i64)? })
    }

    pub(crate) fn unix(self) -> i64 {
        self.unix
    }

    pub(crate) fn nanos(self) -> i128 {
        i128::from(self.unix) * i128::from(SECOND) + i128::from(self.nanosecond)
    }

    pub(crate) fn plus(self, nanos: i64) -> Result<Self, EvaluationError> {
        Self::from_nanos(self.nanos() + i128::from(nanos), self.offset)
    }

    /// jiff's range ends a day before CEL's, so a late time is moved back by four centuries.
    fn within_jiffs_range(unix: i64) -> (jiff::Timestamp, i64) {
        let moves = i64::from(unix > UNIX_SECONDS.end() - FOUR_CENTURIES);
        let moved = jiff::Timestamp::from_second(unix - moves * FOUR_CENTURIES);
        (moved.expect("it is within the range"), moves * 400)
    }

    /// The year, and the rest of the date and time, on a clock `offset` seconds east of UTC.
    fn on_clock(self, offset: i32) -> (i64, DateTime) {
        let (instant, years_back) = Self::within_jiffs_range(self.unix + i64::from(offset));
        let time = Offset::UTC.to_datetime(instant);
        (i64::from(time.year()) + years_back, time)
    }

    pub(crate) fn part(self, part: Part, offset: i32) -> i64 {
        let (year, time) = self.on_clock(offset);
        match part {
            Part::Year => year,
            Part::Month => i64::from(time.month()) - 1,
            Part::DayOfYear => i64::from(time.day_of_year()) - 1,
            Part::DayOfMonth => i64::from(time.day()) - 1,
            Part::Date => time.day().into(),
            Part::DayOfWeek => time.weekday().to_sunday_zero_offset().into(),
            Part::Hours => time.hour().into(),
            Part::Minutes => time.minute().into(),
            Part::Seconds => time.second().into(),
            Part::Milliseconds => (self.nanosecond / 1_000_000).into(),
        }
    }

    /// The seconds east of UTC that `zone` is at this time.
    pub(crate) fn offset_in(self, zone: &str) -> Result<i32, EvaluationError> {
        if let Some((hours, minutes)) = zone.split_once(':') {
            let (Ok(hours @ -23..=23), Ok(minutes @ 0..=59)) =
                (hours.parse::<i32>(), minutes.parse::<i32>())
            else {
                return Err(InvalidTimeZone);
            };
            return Ok(hours * 3600 + if zone.starts_with('-') { -minutes } else { minutes } * 60);
        }
        if zone.is_empty() {
            return Ok(0);
        }
        // jiff finds a name in any case, and Go only as it is spelled.
        let found = TimeZone::get(zone).ok().filter(|found| found.iana_name() == Some(zone));
        Ok(found.ok_or(InvalidTimeZone)?.to_offset(Self::within_jiffs_range(self.unix).0).seconds())
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (year, time) = self.on_clock(self.offset);
        let fraction = format!(".{:09}", self.nanosecond);
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        write!(f, "{year:04}{}{fraction}", time.strftime("-%m-%dT%H:%M:%S"))?;
        let (sign, minutes) = (if self.offset < 0 { '-' } else { '+' }, self.offset.abs() / 60);
        match minutes {
            0 => f.write_str("Z"),
            _ => write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60),
        }
    }
}

/// Whether `text` is `shape`, with any digit in the place of each `0`.
fn has_shape(text: &str, shape: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| byte == wanted || wanted == b'0' && byte.is_ascii_digit();
    text.len() == shape.len() && text.bytes().zip(shape.bytes()).all(fits)
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The date and time as written, and the offset. Libraries take forms that Go refuses.
fn parse_rfc_3339(text: &str) -> Option<(DateTime, i32)> {
    let (head, rest) = text.split_at_checked(19)?;
    let (fraction, zone) = rest.strip_prefix('.').map_or(("0", rest), split_digits);
    if !has_shape(head, "0000-00-00T00:00:00") {
        return None;
    }
    let two_digits = |text: &str, at: usize| text[at..at + 2].parse::<i8>().ok();
    let offset = match zone.split_at_checked(1)? {
        ("Z", "") => 0,
        (sign @ ("+" | "-"), clock) if has_shape(clock, "00:00") => {
            let (hours @ 0..24, minutes @ 0..60) = (two_digits(clock, 0)?, two_digits(clock, 3)?)
            else {
                return None;
            };
            (i32::from(hours) * 60 + i32::from(minutes)) * if sign == "-" { -60 } else { 60 }
        }
        _ => return None,
    };
    let fraction = &fraction[..fraction.len().min(9)];
    let nanosecond = fraction.parse::<i32>().ok()? * 10_i32.pow(9 - fraction.len() as u32);
    let [month, day, hour, minute, second] = [5, 8, 11, 14, 17].map(|at| two_digits(head, at));
    let year = head[..4].parse().ok()?;
    Some((DateTime::new(year, month?, day?, hour?, minute?, second?, nanosecond).ok()?, offset))
}

/// A sign, then one or more numbers, each with its unit.
pub(crate) fn parse_duration(text: &str) -> Result<i64, EvaluationError> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Ok(0);
    }
    let mut total: i128 = 0;
    loop {
        let (whole, after) = split_digits(rest);
        let (fraction, after) = after.strip_prefix('.').map_or(("", after), split_digits);
        let ends_unit = |letter: char| letter == '.' || letter.is_ascii_digit();
        let (unit, after) = after.split_at(after.find(ends_unit).unwrap_or(after.len()));
        let unit = match unit {
            _ if whole.is_empty() && fraction.is_empty() => return Err(InvalidDuration),
            "ns" => 1,
            "us" | "\u{b5}s" | "\u{3bc}s" => 1000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => 60 * SECOND,
            "h" => 3600 * SECOND,
            _ => return Err(InvalidDuration),
        };
        let number = |digits: &str| match digits {
            "" => Ok(0),
            _ => digits.parse::<u64>().map_err(|_| Overflow),
        };
        // Go scales a fraction in floating point, and drops the digits that overflow.
        let fraction = &fraction[..fraction.len().min(18)];
        let scale = unit as f64 / 10_f64.powi(fraction.len() as i32);
        total += i128::from(number(whole)?) * i128::from(unit);
        total += (number(fraction)? as f64 * scale) as i128;
        rest = after;
        if rest.is_empty() || total > u64::MAX.into() {
            let signed = if text.starts_with('-') { -total } else { total };
            return signed.try_into().map_err(|_| Overflow);
        }
    }
}
