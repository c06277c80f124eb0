//! The contract's four types.

use std::fmt;

use serde_core::ser::{Serialize, Serializer};

/// The contract's four flat scalar types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FieldType {
    /// A whole number within 64 signed bits.
    Int,
    /// `true` or `false`.
    Bool,
    /// Unicode text.
    String,
    /// A finite 64-bit float.
    Double,
}

impl FieldType {
    /// Every type, in the contract's order.
    pub const ALL: [Self; 4] = [Self::Int, Self::Bool, Self::String, Self::Double];

    /// The type's name in a manifest.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Bool => "bool",
            Self::String => "string",
            Self::Double => "double",
        }
    }

    /// The type with this name in a manifest.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|ty| ty.name() == name)
    }

    /// Whether the two are the same kind of JSON value: `int` and `double` are both numbers.
    pub(crate) const fn travels_as(self, other: Self) -> bool {
        matches!(
            (self, other),
            (Self::Int | Self::Double, Self::Int | Self::Double)
                | (Self::Bool, Self::Bool)
                | (Self::String, Self::String)
        )
    }
}

impl fmt::Display for FieldType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for FieldType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
