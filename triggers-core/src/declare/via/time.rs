//! Adapters for `SystemTime`, and for the times of chrono, time and jiff, which convert to and
//! from it.

use std::ops::Range;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{Adapter, FromWire, ToWire};

/// The years 0 to 9999, in seconds of Unix time. RFC 3339 can write no others, and chrono and time
/// panic when they convert one that is far outside.
const YEARS: Range<i64> = -62_167_219_200..253_402_300_800;

const NANOS_IN_A_SECOND: u32 = 1_000_000_000;

/// A moment, as whole seconds since 1970 and the nanoseconds after that second began.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub(super) seconds: i64,
    pub(super) nanos: u32,
}

impl Moment {
    pub(super) fn of<T: Clone + TryInto<SystemTime>>(time: &T) -> Option<Self> {
        Self::of_system_time(time.clone().try_into().ok()?)
    }

    pub(super) fn to<T: TryFrom<SystemTime>>(self) -> Option<T> {
        self.to_system_time()?.try_into().ok()
    }

    fn of_system_time(time: SystemTime) -> Option<Self> {
        let (seconds, nanos) = match time.duration_since(UNIX_EPOCH) {
            Ok(after) => (i64::try_from(after.as_secs()).ok()?, after.subsec_nanos()),
            Err(before) => {
                let whole = i64::try_from(before.duration().as_secs()).ok()?;
                match before.duration().subsec_nanos() {
                    0 => (-whole, 0),
                    nanos => (-whole - 1, NANOS_IN_A_SECOND - nanos),
                }
            }
        };
        YEARS.contains(&seconds).then_some(Self { seconds, nanos })
    }

    fn to_system_time(self) -> Option<SystemTime> {
        if !YEARS.contains(&self.seconds) {
            return None;
        }
        match u64::try_from(self.seconds) {
            Ok(after) => UNIX_EPOCH.checked_add(Duration::new(after, self.nanos)),
            Err(_) => UNIX_EPOCH
                .checked_sub(Duration::from_secs(self.seconds.unsigned_abs()))?
                .checked_add(Duration::from_nanos(self.nanos.into())),
        }
    }
}

macro_rules! unix_time {
    ($(#[$doc:meta])* $adapter:ident, $per_second:literal, $format:literal, $unit:literal) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $adapter;

        impl Adapter for $adapter {
            type Wire = i64;

            const EXPECTED: &'static str =
                concat!("a Unix time in ", $unit, ", within the years 0 to 9999");
            const FORMAT: Option<&'static str> = Some($format);
        }

        impl<T: TryFrom<SystemTime>> FromWire<T> for $adapter {
            fn from_wire(count: i64) -> Option<T> {
                let fraction = u32::try_from(count.rem_euclid($per_second)).ok()?;
                let nanos = fraction * (NANOS_IN_A_SECOND / $per_second);
                Moment { seconds: count.div_euclid($per_second), nanos }.to()
            }
        }

        impl<T: Clone + TryInto<SystemTime>> ToWire<T> for $adapter {
            fn to_wire(time: &T) -> Option<i64> {
                let Moment { seconds, nanos } = Moment::of(time)?;
                Some(seconds * $per_second + i64::from(nanos / (NANOS_IN_A_SECOND / $per_second)))
            }
        }
    };
}

unix_time! {
    /// A time as an `int` of seconds since 1970. A fraction is rounded down, as Go's `Unix` does.
    UnixSeconds, 1, "unix-seconds", "seconds"
}

unix_time! {
    /// A time as an `int` of milliseconds since 1970. A fraction is rounded down.
    UnixMillis, 1000, "unix-millis", "milliseconds"
}
