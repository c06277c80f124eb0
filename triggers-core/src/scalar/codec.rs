//! How one Rust type is read from the wire and written to it.

use crate::field_type::FieldType;
use crate::wire::{Expected, Kind, Output, Sent, Unsendable, Value, Write};

type Read<T> = fn(Value<'_, '_>) -> Option<T>;

/// A scalar's wire type, and the directions in which it can travel.
#[doc(hidden)]
pub struct Codec<T> {
    pub(crate) kind: Kind,
    pub(crate) sent_as: FieldType,
    pub(crate) expected: Expected,
    /// It is one of the standard library's scalars, whose serde form is its wire form.
    pub(crate) is_builtin: bool,
    /// The type has checks of its own that `read` would pass over.
    pub(crate) hides_checks: bool,
    pub(crate) read: Option<Read<T>>,
    pub(crate) write: Option<Write<T>>,
}

#[doc(hidden)]
impl<T> Codec<T> {
    pub(crate) const NOT_FLAT: Self =
        Self { kind: Kind::NotFlat, ..Self::empty(FieldType::String) };

    /// Stands in for the codec of a refused `LookupScalar`.
    pub const EXCUSED: Self = Self { kind: Kind::Excused, ..Self::NOT_FLAT };

    /// A codec that can neither read nor write. Its caller fills in `read`, `write` or both.
    pub(crate) const fn empty(sent_as: FieldType) -> Self {
        Self {
            kind: Kind::Scalar,
            sent_as,
            expected: Expected::form("a string"),
            is_builtin: false,
            hides_checks: false,
            read: None,
            write: None,
        }
    }

    pub const fn new(
        sent_as: FieldType,
        expected: &'static str,
        read: Read<T>,
        write: Write<T>,
    ) -> Self {
        Self {
            expected: Expected::form(expected),
            read: Some(read),
            write: Some(write),
            ..Self::empty(sent_as)
        }
    }

    /// The codec of a type that converts to and from `T`. It travels only where `T` does.
    pub(crate) const fn wrapped<N>(self, read: Read<N>, write: Write<N>) -> Codec<N> {
        Codec {
            kind: self.kind,
            sent_as: self.sent_as,
            expected: self.expected,
            is_builtin: false,
            hides_checks: self.hides_checks,
            read: if self.read.is_some() { Some(read) } else { None },
            write: if self.write.is_some() { Some(write) } else { None },
        }
    }

    /// Joins the halves that a type was found to have.
    pub const fn from_halves(reader: Option<Self>, writer: Option<Self>) -> Self {
        match (reader, writer) {
            (Some(reader), Some(writer)) => Self { write: writer.write, ..reader },
            (Some(half), None) | (None, Some(half)) => half,
            (None, None) => Self::empty(FieldType::String),
        }
    }

    /// Reads as `half` does, or not at all if there is none.
    pub const fn reading_as(self, half: Option<Self>) -> Self {
        match half {
            Some(half) => Self { read: half.read, expected: half.expected, ..self },
            None => Self { read: None, ..self },
        }
    }

    /// Writes as `half` does, or not at all if there is none.
    pub const fn writing_as(self, half: Option<Self>) -> Self {
        Self { write: if let Some(half) = half { half.write } else { None }, ..self }
    }

    /// Has a refused request's error name `ty`, whose own code judges the value.
    pub const fn judged_by(self, ty: &'static str) -> Self {
        Self { expected: Expected { judged_by: Some(ty), ..self.expected }, ..self }
    }

    pub const fn hiding_checks(self, hides_checks: bool) -> Self {
        Self { hides_checks: self.hides_checks || hides_checks, ..self }
    }

    /// Refuses a `display` codec if its type is a time.
    pub const fn unless_time(self, is_time: bool) -> Self {
        if is_time { Self { kind: Kind::DisplayedTime, ..Self::NOT_FLAT } } else { self }
    }

    /// This codec, unless it travels in neither direction.
    pub const fn or(self, other: Self) -> Self {
        if self.read.is_some() || self.write.is_some() { self } else { other }
    }

    #[inline(always)]
    pub(crate) fn read(self, value: Value<'_, '_>) -> Option<T> {
        self.read?(value)
    }

    #[inline(always)]
    pub fn write(self, value: &T, output: Output<'_, '_>) -> Sent {
        self.write.ok_or(Unsendable::NoWireForm)?(value, output)
    }
}
