//! Adapters for `SystemTime`, and for the times of chrono, time and jiff, which convert to and
//! from it.

use std::ops::Range;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{Adapter, FromWire, ToWire};

const SECOND: i128 = 1_000_000_000;
const MILLISECOND: i128 = 1_000_000;

/// The years 0 to 9999, in nanoseconds of Unix time. RFC 3339 can write no others, and chrono and
/// time panic when they convert one that is far outside.
const YEARS: Range<i128> = -62_167_219_200 * SECOND..253_402_300_800 * SECOND;

fn from_nanos<T: TryFrom<SystemTime>>(nanos: i128) -> Option<T> {
    if !YEARS.contains(&nanos) {
        return None;
    }
    let distance = Duration::from_nanos_u128(nanos.unsigned_abs());
    let time =
        if nanos < 0 { UNIX_EPOCH.checked_sub(distance) } else { UNIX_EPOCH.checked_add(distance) };
    time?.try_into().ok()
}

fn to_nanos<T: Clone + TryInto<SystemTime>>(time: &T) -> Option<i128> {
    let nanos = match time.clone().try_into().ok()?.duration_since(UNIX_EPOCH) {
        Ok(after) => i128::try_from(after.as_nanos()).ok()?,
        Err(before) => -i128::try_from(before.duration().as_nanos()).ok()?,
    };
    YEARS.contains(&nanos).then_some(nanos)
}

macro_rules! unix_time {
    ($(#[$doc:meta])* $adapter:ident, $unit:expr, $expected:literal) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $adapter;

        impl Adapter for $adapter {
            type Wire = i64;

            const EXPECTED: &'static str = $expected;
        }

        impl<T: TryFrom<SystemTime>> FromWire<T> for $adapter {
            fn from_wire(count: i64) -> Option<T> {
                from_nanos(i128::from(count) * $unit)
            }
        }

        impl<T: Clone + TryInto<SystemTime>> ToWire<T> for $adapter {
            fn to_wire(time: &T) -> Option<i64> {
                to_nanos(time)?.div_euclid($unit).try_into().ok()
            }
        }
    };
}

unix_time! {
    /// A time as an `int` of seconds since 1970. A fraction is rounded down, as Go's `Unix` does.
    UnixSeconds, SECOND, "a Unix time in seconds, within the years 0 to 9999"
}

unix_time! {
    /// A time as an `int` of milliseconds since 1970. A fraction is rounded down.
    UnixMillis, MILLISECOND, "a Unix time in milliseconds, within the years 0 to 9999"
}

/// A time as a `string` such as `2023-11-14T22:13:20Z`. It reads any offset, and writes UTC.
#[cfg(feature = "rfc3339")]
#[derive(Debug)]
pub struct Rfc3339;

#[cfg(feature = "rfc3339")]
mod rfc3339 {
    use chrono::{DateTime, SecondsFormat, Utc};

    use super::*;

    impl Adapter for Rfc3339 {
        type Wire = String;

        const EXPECTED: &'static str = "an RFC 3339 time";
    }

    impl<T: TryFrom<SystemTime>> FromWire<T> for Rfc3339 {
        fn from_wire(text: String) -> Option<T> {
            from_nanos(to_nanos(&DateTime::parse_from_rfc3339(&text).ok()?)?)
        }
    }

    impl<T: Clone + TryInto<SystemTime>> ToWire<T> for Rfc3339 {
        fn to_wire(time: &T) -> Option<String> {
            let time: DateTime<Utc> = from_nanos(to_nanos(time)?)?;
            Some(time.to_rfc3339_opts(SecondsFormat::AutoSi, true))
        }
    }
}
