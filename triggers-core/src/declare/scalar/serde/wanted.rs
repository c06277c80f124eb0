//! Asks a `Deserialize` what it wants. It says so by the method that it calls, before it has seen
//! any input.

use serde_core::de::{DeserializeOwned, Deserializer, Visitor};

use super::read::Refused;
use crate::declare::field_type::FieldType;
use crate::declare::wire::form::{Wanted, WantedKind};

/// A type that holds itself, as `struct Chain(Option<Box<Chain>>)` does, would be asked for ever.
const MOST_WRAPPERS: u8 = 32;

pub(crate) fn ask<T: DeserializeOwned>() -> Wanted {
    let mut wanted =
        Wanted { rust_type: std::any::type_name::<T>(), kind: WantedKind::Unknown, variants: &[] };
    // It is given no value, so it fails, and only what it asked for matters.
    let _ = T::deserialize(Recorder { wanted: &mut wanted, wrappers: 0 });
    wanted
}

struct Recorder<'a> {
    wanted: &'a mut Wanted,
    wrappers: u8,
}

impl Recorder<'_> {
    fn record<T>(self, kind: WantedKind) -> Result<T, Refused> {
        self.wanted.kind = kind;
        Err(Refused)
    }

    /// Steps into a newtype or an `Option`.
    fn inside(self) -> Result<Self, Refused> {
        if self.wrappers == MOST_WRAPPERS {
            return self.record(WantedKind::NotFlat);
        }
        Ok(Self { wrappers: self.wrappers + 1, ..self })
    }
}

macro_rules! record {
    ($kind:expr => $($method:ident($($argument:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $argument,)* _: V) -> Result<V::Value, Refused> {
            self.record($kind)
        }
    )*};
}

type Name = &'static str;

impl<'de> Deserializer<'de> for Recorder<'_> {
    type Error = Refused;

    record!(WantedKind::Scalar(FieldType::Bool) => deserialize_bool());
    record!(WantedKind::Scalar(FieldType::Double) => deserialize_f32() deserialize_f64());
    record! { WantedKind::Scalar(FieldType::Int) =>
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
    }
    record! { WantedKind::Scalar(FieldType::String) =>
        deserialize_char() deserialize_str() deserialize_string() deserialize_identifier()
    }
    record! { WantedKind::NotFlat =>
        deserialize_unit() deserialize_unit_struct(Name) deserialize_seq() deserialize_map()
        deserialize_tuple(usize) deserialize_tuple_struct(Name, usize)
        deserialize_struct(Name, &'static [Name])
    }
    record! { WantedKind::Unknown =>
        deserialize_any() deserialize_ignored_any() deserialize_bytes() deserialize_byte_buf()
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: Name,
        variants: &'static [Name],
        _: V,
    ) -> Result<V::Value, Refused> {
        self.wanted.variants = variants;
        self.record(WantedKind::Scalar(FieldType::String))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        visitor.visit_some(self.inside()?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: Name,
        visitor: V,
    ) -> Result<V::Value, Refused> {
        visitor.visit_newtype_struct(self.inside()?)
    }
}
