//! The types that a record's field, or an expression's value, may have.

use std::fmt;
use std::ops::{BitAnd, BitOr};

/// A set of types. An optional string is `Types::STRING | Types::NULL`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Types(u8);

impl Types {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// A whole number.
    pub const INT: Self = Self(1);
    /// `true` or `false`.
    pub const BOOL: Self = Self(1 << 1);
    /// Unicode text.
    pub const STRING: Self = Self(1 << 2);
    /// A 64-bit float, however JSON spells it.
    pub const DOUBLE: Self = Self(1 << 3);
    /// `null`, which is also the value of a field that the record lacks.
    pub const NULL: Self = Self(1 << 4);
    /// A list, a map, a time, a duration, bytes or a type.
    pub const COMPOUND: Self = Self(1 << 5);
    /// A type that is not known until the expression is evaluated, and is checked then.
    pub const DYN: Self = Self(1 << 6);
    /// Every type.
    pub const ALL: Self = Self(0x7f);

    /// Whether the two sets have a type in common.
    pub fn intersects(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    /// These types, less those of `other`.
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether a value of these types can be given where one of `wanted` is needed. An int fits a
    /// double, and `dyn` fits anything.
    pub fn fits(self, wanted: Self) -> bool {
        let widened = if wanted.intersects(Self::DOUBLE) { Self::INT } else { Self::NONE };
        self.without(wanted | widened | Self::DYN) == Self::NONE
    }

    /// The one scalar type that a value has whenever it is present.
    pub(crate) fn only_scalar(self) -> Option<Self> {
        let present = self.without(Self::NULL);
        [Self::INT, Self::BOOL, Self::STRING, Self::DOUBLE].contains(&present).then_some(present)
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// Such as `string or null`.
impl fmt::Display for Types {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = [
            (Self::INT, "int"),
            (Self::BOOL, "bool"),
            (Self::STRING, "string"),
            (Self::DOUBLE, "double"),
            (Self::COMPOUND, "a compound value"),
            (Self::DYN, "dyn"),
            (Self::NULL, "null"),
        ];
        let own = all.into_iter().filter(|(ty, _)| self.intersects(*ty));
        f.write_str(&own.map(|(_, name)| name).collect::<Vec<_>>().join(" or "))
    }
}

impl fmt::Debug for Types {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Types({self})")
    }
}
