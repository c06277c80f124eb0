//! Writes each scalar as its declared type, or says why that would be a wrong value.

use std::collections::TryReserveError;
use std::fmt;

use jiter::JsonWriter;

use super::displayed::Displayed;
use super::number::{MAX_EXACT_DOUBLE, is_whole, whole_float};
use crate::declare::field_type::FieldType;

/// Why a value cannot be sent. No text shows the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsendable {
    NotFinite,
    IntRange,
    Fraction,
    DoublePrecision,
    NoWireForm,
    /// Its `Serialize` wrote this type, or no scalar at all, and that is not the declared one.
    OtherType(Option<FieldType>),
    OutOfMemory,
}

impl fmt::Display for Unsendable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherType(Some(ty)) => {
                return write!(
                    f,
                    "is sent as `{ty}` by its `Serialize`, but is declared as another type; write \
                     `#[manifest(serde = \"{ty}\")]`"
                );
            }
            Self::OtherType(None) => {
                "is not sent as one flat scalar by its `Serialize`; on a struct with one field, \
                add `#[serde(transparent)]`"
            }
            Self::NotFinite => {
                "is NaN or infinite, which JSON cannot hold; make it an `Option` \
                and send `None`"
            }
            Self::IntRange => {
                "is outside the 64 signed bits of an `int`; send it as a string, \
                with `#[manifest(display)]`"
            }
            Self::Fraction => {
                "is declared `int` but has a fraction; round it, or declare it `double`"
            }
            Self::DoublePrecision => {
                "is declared `double` but is an integer above 2^53, which a \
                double would round; declare it `int`"
            }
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

/// The object of params or fields, inside a body that is being written.
pub(super) struct Object<'b>(JsonWriter<'b>);

impl<'b> Object<'b> {
    /// `opening` is all of the body that comes before this object.
    #[inline]
    pub(super) fn open(body: &'b mut Vec<u8>, opening: &[u8], members: usize) -> Self {
        // Most bodies fit, so they cost one allocation.
        *body = Vec::with_capacity(128 + 32 * members);
        body.extend_from_slice(opening);
        let mut json = JsonWriter::new(body);
        json.start_object().expect("the room has been reserved");
        Self(json)
    }

    #[inline(always)]
    pub(super) fn member<'w>(&'w mut self, name: &'w str, declared: FieldType) -> Output<'w, 'b> {
        Output { json: &mut self.0, name, declared }
    }

    /// Closes this object, and the body around it.
    #[inline]
    pub(super) fn close(mut self) {
        let closed = self.0.end_object().and_then(|()| self.0.end_object_of(false));
        closed.expect("there is memory for two more bytes");
        self.0.finish();
    }
}

/// The place of one member in a JSON object. Dropping it unused leaves the member out.
pub struct Output<'w, 'b> {
    json: &'w mut JsonWriter<'b>,
    name: &'w str,
    declared: FieldType,
}

/// Whether a value was written.
pub type Sent = Result<(), Unsendable>;

pub type Write<T> = fn(&T, Output<'_, '_>) -> Sent;

impl<'w, 'b> Output<'w, 'b> {
    #[inline(always)]
    fn member(self) -> Result<&'w mut JsonWriter<'b>, Unsendable> {
        self.json.write_key(self.name)?;
        Ok(self.json)
    }

    #[inline(always)]
    pub(crate) fn bool(self, value: bool) -> Sent {
        Ok(self.member()?.write_bool(value)?)
    }

    /// Sends a `string`.
    #[inline(always)]
    pub(crate) fn text(self, value: &str) -> Sent {
        Ok(self.member()?.write_str(value)?)
    }

    pub(crate) fn display(self, value: &dyn fmt::Display) -> Sent {
        let mut text = Displayed::new();
        fmt::write(&mut text, format_args!("{value}")).map_err(|_| Unsendable::NoWireForm)?;
        self.text(text.as_str())
    }

    /// Sends a `string` of ASCII that needs no escape, and has its quotes already.
    #[cfg(feature = "rfc3339")]
    #[inline]
    pub(crate) fn quoted_ascii(self, json: &[u8]) -> Sent {
        Ok(self.member()?.write_raw_ascii(json)?)
    }

    /// Sends a whole number, as whichever of `int` and `double` is declared.
    #[inline(always)]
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
        self.float(value, |json| json.write_f32(value))
    }

    #[inline(always)]
    fn float(
        self,
        float: impl Into<f64> + fmt::Display + Copy,
        write: impl FnOnce(&mut JsonWriter<'b>) -> Result<(), TryReserveError>,
    ) -> Sent {
        /// Go writes a whole number below this size with no fraction and no exponent.
        const PLAIN_IN_GO: f64 = 1e21;
        /// Up to this size, even an `f32` has no shorter spelling than its exact digits.
        const SMALL: f64 = (1 << 24) as f64;

        let value: f64 = float.into();
        if !value.is_finite() {
            return Err(Unsendable::NotFinite);
        }
        if self.declared == FieldType::Int {
            return self.integer(whole_float(value).ok_or(Unsendable::Fraction)?);
        }
        // A whole double goes as Go sends it, so that a Go `int` declared `double` can read it.
        let json = self.member()?;
        if value.abs() >= PLAIN_IN_GO || !is_whole(value) {
            write(json)?;
        } else if value.abs() <= SMALL && (value != 0.0 || value.is_sign_positive()) {
            json.write_i64(value as i64)?;
        } else {
            json.write_raw(&float.to_string())?;
        }
        Ok(())
    }
}
