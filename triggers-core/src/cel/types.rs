//! The types that a record's field may have, as far as can be told before a flow runs.

use std::fmt;
use std::ops::BitOr;

use crate::field_type::FieldType;

/// A set of types. It uses seven bits, and `flow::facts` uses the eighth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Types(pub(crate) u8);

impl Types {
    pub(crate) const NULL: Self = Self(1 << 4);
    /// A list, a map, a time or bytes.
    pub(crate) const COMPOUND: Self = Self(1 << 5);
    /// Not known until the flow runs, so it is given the benefit of the doubt.
    pub(crate) const UNKNOWN: Self = Self(1 << 6);
    pub(crate) const ALL: Self = Self(0x7f);

    pub(crate) const fn of(ty: FieldType) -> Self {
        Self(1 << ty as u8)
    }

    /// The one scalar type that a value has whenever it is present.
    pub(crate) fn only(self) -> Option<FieldType> {
        FieldType::ALL.into_iter().find(|&ty| self.without(Self::NULL) == Self::of(ty))
    }

    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Those of these types that a `declared` value cannot take. An int widens to a double.
    pub(crate) fn unfit_for(self, declared: FieldType) -> Self {
        let widened =
            if declared == FieldType::Double { Self::of(FieldType::Int) } else { Self::default() };
        self.without(Self::of(declared) | widened | Self::UNKNOWN)
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Display for Types {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scalars = FieldType::ALL.into_iter().map(|ty| (Self::of(ty), ty.name()));
        let all = scalars.chain([
            (Self::COMPOUND, "a compound value"),
            (Self::UNKNOWN, "dyn"),
            (Self::NULL, "null"),
        ]);
        let names: Vec<_> = all.filter(|(ty, _)| self.has(*ty)).map(|(_, name)| name).collect();
        f.write_str(&names.join(" or "))
    }
}
