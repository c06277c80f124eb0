//! How one Rust type is read from the wire and written to it.

use std::fmt::Display;
use std::str::FromStr;

use crate::field::FieldType;
use crate::wire::{Output, Unsendable, Value, Write};

pub(crate) type Read<T> = fn(Value<'_, '_>) -> Option<T>;

/// A scalar's wire type, and the directions in which it can travel.
pub struct Codec<T> {
    /// `None` for a type that is no scalar.
    pub(crate) sent_as: Option<FieldType>,
    /// The type's own derive has been refused.
    pub(crate) excused: bool,
    /// Completes "param `x` must be ..".
    pub(crate) expected: &'static str,
    pub(crate) read: Option<Read<T>>,
    pub(crate) write: Option<Write<T>>,
}

impl<T> Codec<T> {
    pub(crate) const NONE: Self =
        Self { sent_as: None, excused: false, expected: "", read: None, write: None };

    /// Stands in for the codec of a refused `LookupScalar`.
    pub const EXCUSED: Self = Self { excused: true, ..Self::NONE };

    /// A `display` type, before it is known to have `Display` or `FromStr`.
    pub(crate) const TEXT: Self = Self {
        sent_as: Some(FieldType::String),
        expected: "a string in the format of its type",
        ..Self::NONE
    };

    pub(crate) const fn new(
        sent_as: FieldType,
        expected: &'static str,
        read: Read<T>,
        write: Write<T>,
    ) -> Self {
        Self {
            sent_as: Some(sent_as),
            excused: false,
            expected,
            read: Some(read),
            write: Some(write),
        }
    }

    /// The codec of a unit enum.
    pub const fn variants(expected: &'static str, read: Read<T>, write: Write<T>) -> Self {
        Self::new(FieldType::String, expected, read, write)
    }

    /// The codec of a newtype around `T`, which travels only in the directions that `T` does.
    pub const fn wrapped<N>(self, read: Read<N>, write: Write<N>) -> Codec<N> {
        Codec {
            sent_as: self.sent_as,
            excused: self.excused,
            expected: self.expected,
            read: if self.read.is_some() { Some(read) } else { None },
            write: if self.write.is_some() { Some(write) } else { None },
        }
    }

    pub(crate) const fn travels(&self) -> bool {
        self.read.is_some() || self.write.is_some()
    }

    /// This codec, unless it travels in neither direction.
    pub const fn or(self, other: Self) -> Self {
        if self.travels() { self } else { other }
    }

    /// Joins the halves of a `display` codec.
    pub const fn with_write(self, other: Self) -> Self {
        Self { write: other.write, ..self }
    }

    /// Reads a param.
    #[inline(always)]
    pub fn read(self, value: Value<'_, '_>) -> Option<T> {
        self.read?(value)
    }

    /// Writes a result field.
    #[inline(always)]
    pub fn write(self, value: &T, output: Output<'_, '_>) -> Result<(), Unsendable> {
        self.write.ok_or(Unsendable::NoWireForm)?(value, output)
    }
}

impl<T: FromStr> Codec<T> {
    pub(crate) const PARSED: Self =
        Self { read: Some(|value| value.text(|text| text.parse().ok())), ..Self::TEXT };
}

impl<T: Display> Codec<T> {
    pub(crate) const SHOWN: Self =
        Self { write: Some(|value, output| output.display(value)), ..Self::TEXT };
}
