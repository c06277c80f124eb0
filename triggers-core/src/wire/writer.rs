//! Writes one scalar as its declared type, or says why that would be a wrong value.

use std::collections::TryReserveError;
use std::fmt::{self, Write as _};

use jiter::JsonWriter;

use super::number::{MAX_EXACT_DOUBLE, whole_float};
use crate::field::FieldType;

/// Why a value cannot be sent. No text shows the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Unsendable {
    NotFinite,
    IntRange,
    Fraction,
    DoublePrecision,
    NoWireForm,
    OutOfMemory,
}

impl fmt::Display for Unsendable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotFinite => "is NaN or infinite, which JSON cannot hold; make it an `Option` and send `None`",
            Self::IntRange => "is outside the 64 signed bits of an `int`; send it as a string, with `#[manifest(display)]`",
            Self::Fraction => "is declared `int` but has a fraction; round it, or declare it `double`",
            Self::DoublePrecision => "is declared `double` but is an integer above 2^53, which a double would round; declare it `int`",
            Self::NoWireForm => "holds a value that its type refuses to send",
            Self::OutOfMemory => "does not fit in memory",
        })
    }
}

impl From<TryReserveError> for Unsendable {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// The place of one member in a JSON object. Dropping it unused leaves the member out.
pub struct Output<'w, 'b> {
    pub(crate) json: &'w mut JsonWriter<'b>,
    pub(crate) name: &'w str,
    pub(crate) declared: FieldType,
}

type Sent = Result<(), Unsendable>;

pub(crate) type Write<T> = fn(&T, Output<'_, '_>) -> Sent;

impl<'w, 'b> Output<'w, 'b> {
    #[inline(always)]
    fn member(self) -> Result<&'w mut JsonWriter<'b>, Unsendable> {
        self.json.write_key(self.name)?;
        Ok(self.json)
    }

    #[inline]
    pub(crate) fn bool(self, value: bool) -> Sent {
        Ok(self.member()?.write_bool(value)?)
    }

    #[inline]
    pub fn text(self, value: &str) -> Sent {
        Ok(self.member()?.write_str(value)?)
    }

    pub(crate) fn display(self, value: &dyn fmt::Display) -> Sent {
        // Room for a UUID, an IP address or a decimal.
        let mut text = String::with_capacity(48);
        write!(text, "{value}").map_err(|_| Unsendable::NoWireForm)?;
        self.text(&text)
    }

    #[inline]
    pub(crate) fn integer(self, value: i128) -> Sent {
        if self.declared == FieldType::Double && value.unsigned_abs() > MAX_EXACT_DOUBLE {
            return Err(Unsendable::DoublePrecision);
        }
        let value = i64::try_from(value).map_err(|_| Unsendable::IntRange)?;
        Ok(self.member()?.write_i64(value)?)
    }

    #[inline]
    pub(crate) fn f64(self, value: f64) -> Sent {
        self.float(value, |json| json.write_f64(value))
    }

    /// Writes the shortest text that reads back as this `f32`, so that `0.1` stays `0.1`.
    pub(crate) fn f32(self, value: f32) -> Sent {
        self.float(value.into(), |json| json.write_f32(value))
    }

    fn float(
        self,
        value: f64,
        write: impl FnOnce(&mut JsonWriter<'b>) -> Result<(), TryReserveError>,
    ) -> Sent {
        if !value.is_finite() {
            Err(Unsendable::NotFinite)
        } else if self.declared == FieldType::Int {
            self.integer(whole_float(value).ok_or(Unsendable::Fraction)?)
        } else {
            Ok(write(self.member()?)?)
        }
    }
}
